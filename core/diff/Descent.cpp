// Joins the events of an instruction to those of its ancestors and heirs.
#include "core/diff/History.h"
#include "core/explain/Naming.h"

namespace lanescope::diff {
namespace {

using namespace trace;
using explain::Snapshot;
using Events = std::vector<InstructionEvent>;
using Kind = InstructionEvent::Kind;

Language languageAt(const Trace& trace, const InstructionEvent& event) {
  const Version* version = trace.versionAt(event.function, event.step);
  return version ? version->language : trace.step(event.step).language;
}

/// The function that has the instruction at a step. Those near `hint` are asked first.
SymbolId holderOf(const Trace& trace, InstructionId instruction, StepIndex step, SymbolId hint) {
  std::vector<SymbolId> candidates{hint};
  if (const Version* version = trace.versionAt(hint, step))
    std::ranges::transform(version->calls, std::back_inserter(candidates), &Call::callee);
  for (const Change& change : trace.changesAt(step))
    candidates.push_back(change.symbol);
  const auto holds = [&](SymbolId each) {
    return explain::positionOf(trace, {step, each}, instruction).has_value();
  };
  if (const auto found = std::ranges::find_if(candidates, holds); found != candidates.end())
    return *found;
  candidates = trace.symbolsAt(step, SymbolKind::Function);
  const auto found = std::ranges::find_if(candidates, holds);
  return found == candidates.end() ? SymbolId() : *found;
}

/// Says how `later` follows from `earlier`, and appends it.
void join(const Trace& trace, Events& earlier, Events later, std::size_t heirs) {
  InstructionEvent& first = later.front();
  std::erase_if(earlier, [&](const InstructionEvent& each) {
    return each.step >= first.step || each.kind == Kind::Deleted;
  });
  if (!earlier.empty()) {
    const bool moved = earlier.back().function != first.function;
    first.kind = languageAt(trace, earlier.back()) != languageAt(trace, first) ? Kind::Lowered
                 : moved                                                       ? Kind::Copied
                                                                               : Kind::Derived;
    if (first.kind == Kind::Copied)
      first.detail.insert(
          0, explain::Naming(trace, first.step, first.step).function(first.function).text +
                 (heirs > 1 ? ", the first of " + std::to_string(heirs) + " copies," : "") +
                 " as ");
    else if (heirs > 1)
      first.detail.insert(0, std::to_string(heirs) + " instructions, the last ");
  }
  std::ranges::move(later, std::back_inserter(earlier));
}

/// Returns whether it has an ancestor to go back to.
bool prepend(const Trace& trace, Events& events) {
  const InstructionEvent first = events.front();
  const Derivation* made = trace.derivationOf(first.instruction);
  if (!made || made->step != first.step || made->source >= first.instruction)
    return false;
  const Snapshot before = explain::snapshotBefore(trace, {first.step, first.function});
  SymbolId holder = before.step.valid()
                        ? holderOf(trace, made->source, before.step, before.function)
                        : SymbolId();
  // An optimiser's sources may be those of its input, and long gone.
  if (const StepIndex input(0); !holder.valid() && !trace.step(first.step).backEnd)
    holder = holderOf(trace, made->source, input, first.function);
  const bool withinIr = holder == first.function && !trace.step(first.step).backEnd;
  Events earlier = holder.valid() && !withinIr ? eventsOf(trace, holder, made->source) : Events();
  if (earlier.empty() || earlier.front().step >= first.step)
    return false;
  join(trace, earlier, std::move(events), 1);
  events = std::move(earlier);
  return true;
}

bool appendAt(const Trace& trace, Events& events, Snapshot next, InstructionId heir,
              std::size_t heirs) {
  Events later = eventsOf(trace, next.function, heir);
  if (later.empty())
    return false;
  join(trace, events, std::move(later), heirs);
  return true;
}

/// Where its function ends a language, or has been translated.
bool appendLowered(const Trace& trace, Events& events, Snapshot last, Snapshot next) {
  const InstructionEvent end = events.back();
  const std::vector<std::uint32_t> heirs =
      explain::relativesOf(trace, end.instruction, last.step, next);
  if (!heirs.empty())
    return appendAt(trace, events, next,
                    trace.identities(*trace.stateAt(next.function, next.step)).at(heirs.back()),
                    heirs.size());
  if (end.kind == Kind::Deleted)
    events.pop_back();
  const bool toAssembly = trace.step(next.step).language == Language::Asm;
  events.push_back({next.step, Kind::Lowered,
                    !trace.step(next.step).inferred ? "no instruction of its own"
                    : toAssembly                    ? "assembly"
                                                    : "machine code, where it cannot be followed",
                    next.function});
  return false;
}

/// Returns whether it has an heir to go on with.
bool append(const Trace& trace, Events& events) {
  const InstructionEvent end = events.back();
  const Snapshot before{stepBefore(end.step), end.function};
  if (end.kind != Kind::Deleted) {
    const Snapshot next = languageAt(trace, end) == Language::Mlir
                              ? explain::firstIn(trace, end.function, Language::Llvm)
                              : Snapshot();
    return next.valid() && !trace.step(next.step).inferred &&
           appendLowered(trace, events, explain::lastIn(trace, end.function, Language::Mlir), next);
  }
  const Version* was = trace.versionAt(end.function, before.step);
  const Version* now = trace.versionAt(end.function, end.step);
  if (was && now && was->language != now->language)
    return appendLowered(trace, events, before, {end.step, end.function});

  // A callee is deleted some time after it was inlined.
  std::vector<Derivation> heirs = trace.derivedFrom(end.instruction);
  std::erase_if(heirs, [&](const Derivation& each) {
    return now ? each.step != end.step
               : each.step > end.step ||
                     explain::positionOf(trace, {each.step, end.function}, each.instruction)
                         .has_value();
  });
  if (!heirs.empty()) {
    const bool expanded = now && trace.step(end.step).backEnd;
    const Derivation& heir = expanded ? heirs.back() : heirs.front();
    const SymbolId holder = holderOf(trace, heir.instruction, heir.step, end.function);
    if (holder.valid() && (expanded || holder != end.function))
      return appendAt(trace, events, {heir.step, holder}, heir.instruction, heirs.size());
  }
  // A gpu.module leaves MLIR whole, for a binary.
  const Snapshot next = !now && was && was->language == Language::Mlir
                            ? explain::firstIn(trace, end.function, Language::Llvm)
                            : Snapshot();
  return next.valid() && !trace.step(next.step).inferred &&
         appendLowered(trace, events, before, next);
}

} // namespace

std::vector<InstructionEvent> historyOf(const Trace& trace, SymbolId function,
                                        InstructionId instruction) {
  Events events = eventsOf(trace, function, instruction);
  if (events.empty())
    return events;
  // Ids only fall on the way back and only rise on the way on, so both end.
  while (prepend(trace, events)) {
  }
  for (InstructionId last = instruction; append(trace, events) && events.back().instruction > last;)
    last = events.back().instruction;
  return events;
}

} // namespace lanescope::diff
