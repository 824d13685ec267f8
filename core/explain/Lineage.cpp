#include "core/explain/Lineage.h"

#include "core/text/Names.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using namespace trace;

ModuleId rootOf(const Trace& trace, ModuleId module) {
  const ModuleId parent = trace.module(module).parent;
  return parent.valid() ? parent : module;
}

/// The steps at which the function is in the language.
std::optional<StepRange> stayIn(const Trace& trace, SymbolId function, Language language) {
  std::optional<StepRange> stay;
  for (const Change& change : trace.history(function)) {
    if (change.step.value >= trace.stepCount())
      break;
    const bool inside = change.version.valid() &&
                        trace.version(change.version).language == language &&
                        (language != Language::Llvm || !stay || !trace.step(change.step).backEnd ||
                         trace.step(stay->first).inferred);
    if (inside && !stay)
      stay = {change.step, trace.stepsOf(change.module).last};
    else if (!inside && stay)
      return StepRange{stay->first, stepBefore(change.step)};
  }
  // A declaration is still LLVM IR when the rest has become assembly.
  while (stay && stay->last > stay->first && trace.step(stay->last).language != language)
    stay->last = stepBefore(stay->last);
  return stay;
}

Snapshot endIn(const Trace& trace, SymbolId function, Language language,
               StepIndex StepRange::* end) {
  if (const auto own = stayIn(trace, function, language))
    return {(*own).*end, function};
  for (ModuleId module(0); module.value < trace.moduleCount(); ++module.value) {
    const SymbolId other = counterpartOf(trace, function, module);
    if (const auto stay = stayIn(trace, other, language))
      return {(*stay).*end, other};
  }
  return {};
}

} // namespace

SymbolId counterpartOf(const Trace& trace, SymbolId function, ModuleId module) {
  const Version* version = text::nearestVersion(trace, function, trace.lastStep());
  if (!version)
    return {};
  const ModuleId home = trace.history(function).front().module;
  if (home == module)
    return function;
  const std::string& scope =
      trace.module(home).parent.valid() ? trace.module(home).scope : version->scope;
  const bool translated = trace.module(module).parent.valid();
  if (rootOf(trace, home) != rootOf(trace, module) ||
      (translated && trace.module(module).scope != scope))
    return {};
  for (SymbolId other(0); other.value < trace.symbolCount(); ++other.value) {
    if (trace.history(other).empty() || trace.history(other).front().module != module)
      continue;
    if (const Version* its = text::nearestVersion(trace, other, trace.lastStep());
        its && its->kind == version->kind && its->name == version->name &&
        (translated || its->scope == scope))
      return other;
  }
  return {};
}

Snapshot firstIn(const Trace& trace, SymbolId function, Language language) {
  return endIn(trace, function, language, &StepRange::first);
}

Snapshot lastIn(const Trace& trace, SymbolId function, Language language) {
  return endIn(trace, function, language, &StepRange::last);
}

Snapshot beforeSelection(const Trace& trace, SymbolId function) {
  const Snapshot selected = firstIn(trace, function, Language::Mir);
  if (!selected.valid() || trace.isInput(selected.step))
    return {};
  return {stepBefore(selected.step), selected.function};
}

Snapshot beforeAllocation(const Trace& trace, SymbolId function) {
  const Snapshot selected = firstIn(trace, function, Language::Mir);
  StepIndex first;
  for (const char* allocator : {"greedy", "regallocfast", "regallocbasic"})
    for (const StepIndex step : trace.stepsOfPass(allocator))
      if (trace.step(step).unit.function == selected.function)
        first = std::min(first, step);
  return selected.valid() && first.valid() ? Snapshot{stepBefore(first), selected.function}
                                           : Snapshot();
}

std::optional<std::uint32_t> positionOf(const Trace& trace, Snapshot at,
                                        InstructionId instruction) {
  const Change* state = at.valid() ? trace.stateAt(at.function, at.step) : nullptr;
  const std::vector<InstructionId> ids =
      state ? trace.identities(*state) : std::vector<InstructionId>();
  const auto found = std::ranges::find(ids, instruction);
  return found == ids.end() ? std::nullopt : std::optional<std::uint32_t>(found - ids.begin());
}

Snapshot snapshotBefore(const Trace& trace, Snapshot now) {
  if (trace.isInput(now.step))
    return now;
  if (trace.stepsOf(trace.step(now.step).module).first == now.step)
    return lastIn(trace, now.function, Language::Mlir);
  return {stepBefore(now.step), now.function};
}

InstructionId ancestorAt(const Trace& trace, InstructionId instruction, StepIndex step) {
  // A source is older than what was made of it, and so has the lower id.
  for (const Derivation* made = nullptr;
       (made = trace.derivationOf(instruction)) && made->step > step && made->source < instruction;)
    instruction = made->source;
  return instruction;
}

Relatives::Relatives(const Trace& trace, StepIndex step, Snapshot there)
    : trace_(trace), common_(std::min(step, there.step)) {
  const Change* state = there.valid() ? trace.stateAt(there.function, there.step) : nullptr;
  if (!state)
    return;
  // Two targets of one module meet only in MLIR.
  if (const ModuleId from = trace.step(step).module; from != state->module)
    common_ = std::min(common_, trace.stepsOf(rootOf(trace, from)).last);
  for (std::uint32_t position = 0; const InstructionId id : trace.identities(*state))
    byAncestor_[ancestorAt(trace, id, common_)].push_back(position++);
}

std::vector<std::uint32_t> Relatives::of(InstructionId instruction) const {
  const auto found = byAncestor_.find(ancestorAt(trace_, instruction, common_));
  return found == byAncestor_.end() ? std::vector<std::uint32_t>() : found->second;
}

std::vector<std::uint32_t> relativesOf(const Trace& trace, InstructionId instruction,
                                       StepIndex step, Snapshot there) {
  return instruction.valid() ? Relatives(trace, step, there).of(instruction)
                             : std::vector<std::uint32_t>();
}

DerivedFacts::DerivedFacts(const Trace& trace, StepIndex step) : trace_(trace), step_(step) {
  if (trace.stepCount() == 0 || trace.step(step).language != Language::Mlir)
    return;
  std::set<std::string> scopes;
  for (ModuleId module(0); module.value < trace.moduleCount(); ++module.value) {
    if (trace.module(module).parent != trace.step(step).module ||
        !scopes.insert(trace.module(module).scope).second)
      continue;
    StepIndex last = trace.stepsOf(module).last;
    while (last > trace.stepsOf(module).first && trace.step(last).backEnd)
      last = stepBefore(last);
    if (trace.step(last).language != Language::Llvm)
      continue;
    for (const SymbolId function : trace.symbolsAt(last, SymbolKind::Function)) {
      work::checkStop();
      const Version& version = *trace.versionAt(function, last);
      const Body body = trace.body(version);
      const std::vector<InstructionId> ids = trace.identities(*trace.stateAt(function, last));
      for (const Block& block : body.blocks)
        for (std::uint32_t i = block.firstInstruction;
             i < block.firstInstruction + block.instructionCount; ++i)
          byOp_[ancestorAt(trace, ids.at(i), step)].push_back(
              {{last, function},
               i,
               version.target.hasDivergence ? body.instructions[i].uniformity : Uniformity::Unknown,
               body.instructions[i].onlyCaution,
               block.underDivergentControl,
               body.instructions[i].costs});
    }
  }
}

std::vector<DerivedFacts::Counterpart> DerivedFacts::counterpartsOf(SymbolId function,
                                                                    InstructionId op) const {
  const auto found = byOp_.find(op);
  if (found == byOp_.end())
    return {};
  std::vector<Counterpart> own;
  std::ranges::copy_if(found->second, std::back_inserter(own), [&](const Counterpart& each) {
    return trace_.versionAt(each.snapshot.function, each.snapshot.step)->name ==
           trace_.versionAt(function, step_)->name;
  });
  return own.empty() ? found->second : own;
}

Body DerivedFacts::bodyOf(SymbolId function) const {
  const Change& state = *trace_.stateAt(function, step_);
  Body body = trace_.body(trace_.version(state.version));
  if (byOp_.empty())
    return body;
  const std::vector<InstructionId> ids = trace_.identities(state);
  for (Block& block : body.blocks) {
    std::optional<bool> controlled;
    for (std::uint32_t i = block.firstInstruction;
         i < block.firstInstruction + block.instructionCount; ++i) {
      Instruction& op = body.instructions[i];
      const std::vector<Counterpart> counterparts = counterpartsOf(function, ids.at(i));
      if (!counterparts.empty()) {
        op.costs.values.fill({Cost::State::Known});
        const Counterpart decisive = std::ranges::max(counterparts, {}, &Counterpart::weight);
        op.uniformity = decisive.uniformity;
        op.onlyCaution = decisive.onlyCaution;
      }
      for (const Counterpart& counterpart : counterparts) {
        controlled = controlled.value_or(true) && counterpart.underDivergentControl;
        for (const CostKind kind : costKinds)
          op.costs[kind] += counterpart.costs[kind];
      }
    }
    // LLVM may sink one op of a block into a branch, so all must agree.
    block.underDivergentControl = controlled.value_or(false);
  }
  return body;
}

} // namespace lanescope::explain
