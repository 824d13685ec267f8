#include "core/trace/Audit.h"

#include "core/trace/Codec.h"

#include <algorithm>
#include <span>
#include <utility>

namespace lanescope::trace {
namespace {

void expect(bool sound, const char* what) {
  if (!sound)
    throw damaged(std::string(what) + " makes no sense");
}

template <typename T>
bool within(const std::vector<T>& indices, std::size_t count) {
  return std::ranges::all_of(indices, [&](T index) { return index < count; });
}

/// So that sums of them cannot overflow.
bool modest(std::int64_t number) {
  constexpr std::int64_t largest = std::int64_t{1} << 40;
  return number > -largest && number < largest;
}

bool sound(const Trace& trace, const Unit& unit) {
  return unit.kind <= UnitKind::Op && unit.name.value < trace.stringCount();
}

/// Occupancy divides by these.
bool sound(const Target& target) {
  const Capacity& unit = target.capacity;
  return !unit.known() || (unit.vgprGranule > 0 && unit.vgprs > 0 && unit.barriers > 0 &&
                           target.waveSize > 0 && target.mostWavesPerUnit > 0);
}

void auditSteps(const Trace& trace) {
  for (GroupId id(0); id.value < trace.groupCount(); ++id.value)
    expect(sound(trace, trace.group(id).unit) &&
               (!trace.group(id).parent.valid() || trace.group(id).parent < id),
           "a group");
  for (ModuleId id(0); id.value < trace.moduleCount(); ++id.value)
    expect(!trace.module(id).parent.valid() || trace.module(id).parent < id, "a module");
  for (StepIndex index(0); index.value < trace.stepCount(); ++index.value) {
    const Step& step = trace.step(index);
    expect(
        std::max(step.pass, step.passClass).value < trace.stringCount() &&
            sound(trace, step.unit) &&
            (!step.parent.valid() || step.parent.value < trace.groupCount()) &&
            step.language <= Language::Asm &&
            (index.value > 0 ? step.module >= trace.step(stepBefore(index)).module : !step.backEnd),
        "a step");
  }
}

void auditVersion(const Trace& trace, const Version& version) {
  const Totals& totals = version.totals;
  const auto inside = [&](std::uint32_t position) {
    return std::cmp_less(position, totals.instructions);
  };
  expect(
      version.kind <= SymbolKind::NamedMetadata && version.language <= Language::Asm &&
          version.role <= Role::Intrinsic && sound(version.target) &&
          (!version.attributes.valid() || version.attributes.value < trace.attributeSetCount()) &&
          std::ranges::all_of(std::array{totals.instructions, totals.divergentArguments,
                                         totals.divergentValues, totals.divergentBranches},
                              modest) &&
          std::ranges::all_of(totals.costs.values, modest) &&
          std::ranges::all_of(version.launches, inside, &Launch::instruction) &&
          std::ranges::all_of(version.traits, inside, &Trait::instruction) &&
          std::ranges::all_of(
              version.dialects,
              [&](DialectCount count) { return count.dialect.value < trace.stringCount(); }),
      "a symbol");
}

} // namespace

void audit(const Trace& trace) {
  expect(trace.outcome() <= Outcome::Cancelled, "the outcome");
  auditSteps(trace);
  for (VersionId id(0); id.value < trace.versionCount(); ++id.value)
    auditVersion(trace, trace.version(id));
  for (SymbolId symbol(0); symbol.value < trace.symbolCount(); ++symbol.value) {
    const std::span<const Change> history = trace.history(symbol);
    expect(std::ranges::is_sorted(history, {}, &Change::step), "a history");
    for (const Change& change : history)
      expect((!change.version.valid() || change.version.value < trace.versionCount()) &&
                 change.module == history.front().module,
             "a change");
  }
  if (const auto& running = trace.running())
    expect(std::max(running->pass, running->unit).value < trace.stringCount(), "the last pass");
}

void audit(const Body& body, const Version& version) {
  const auto lines = static_cast<std::uint64_t>(std::ranges::count(body.text, '\n'));
  expect(body.language == version.language &&
             (version.kind != SymbolKind::Function ||
              std::ssize(body.instructions) == version.totals.instructions),
         "a body");
  for (const Instruction& each : body.instructions)
    expect(each.lineCount > 0 && std::uint64_t{each.line} + each.lineCount <= lines &&
               within(each.operands, body.arguments.size() + body.instructions.size()) &&
               std::ranges::all_of(each.costs.values, modest, &Cost::value),
           "an instruction");
  std::uint64_t next = 0;
  for (const Block& block : body.blocks) {
    expect(block.firstInstruction == next && within(block.successors, body.blocks.size()),
           "a block");
    next += block.instructionCount;
  }
  expect(next == body.instructions.size(), "a function's size");
  for (const Cycle& cycle : body.cycles)
    expect(within(cycle.entries, body.blocks.size()) && within(cycle.blocks, body.blocks.size()),
           "a cycle");
}

} // namespace lanescope::trace
