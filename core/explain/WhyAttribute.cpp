#include "core/explain/WhyAttribute.h"

#include "core/explain/Advice.h"
#include "core/explain/Naming.h"
#include "core/explain/Narrator.h"
#include "core/explain/WhyLowered.h"
#include "core/target/Target.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <utility>

namespace lanescope::explain {
namespace {

using namespace trace;
using Style = Paragraph::Style;

std::optional<std::string> valueIn(const Trace& trace, const Version* version,
                                   const std::string& attribute) {
  const Attribute* found =
      version ? trace.attributes(version->attributes).find(attribute) : nullptr;
  return found ? std::optional(found->value) : std::nullopt;
}

std::string quoted(const std::optional<std::string>& value) {
  return !value ? "no such attribute" : value->empty() ? "the attribute" : '"' + *value + '"';
}

std::vector<AttributeEvent> historyOf(const Trace& trace, SymbolId function,
                                      const std::string& attribute) {
  std::vector<AttributeEvent> events;
  std::optional<std::string> before;
  for (const Change& change : trace.history(function)) {
    if (!change.version.valid())
      break;
    if (auto after = valueIn(trace, &trace.version(change.version), attribute); after != before) {
      events.push_back({change.step, before, after});
      before = std::move(after);
    }
  }
  return events;
}

void tellHistory(const Trace& trace, const Naming& naming,
                 const std::vector<AttributeEvent>& events, Prose& prose) {
  for (const AttributeEvent& event : events) {
    Paragraph& line = prose.add(Style::Aside);
    const std::string value = event.after.value_or("").empty() ? "" : " as " + quoted(event.after);
    if (trace.isInput(event.step))
      line << "The input has it" + value + '.';
    else if (event.before && event.after)
      line << "Changed from " + quoted(event.before) + " to " + quoted(event.after) + " by "
           << naming.step(event.step) << ".";
    else
      line << (event.after ? "Added" + value + " by " : "Removed by ") << naming.step(event.step)
           << ".";
  }
}

/// Those of the last step up to `step` that has any for the function.
void tellAttributorStates(const Trace& trace, StepIndex step, SymbolId function,
                          const Naming& naming, Prose& prose) {
  std::vector<StepIndex> runs;
  for (const char* pass :
       {"amdgpu-attributor", "attributor", "attributor-light", "attributor-cgscc",
        "attributor-light-cgscc", "openmp-opt", "openmp-opt-cgscc"})
    std::ranges::copy_if(trace.stepsOfPass(pass), std::back_inserter(runs), [&](StepIndex run) {
      const SymbolId only = trace.step(run).unit.function;
      return run <= step && (!only.valid() || only == function);
    });
  std::ranges::sort(runs, std::greater());
  for (const StepIndex run : runs) {
    work::checkStop();
    const Version* version = trace.versionBefore(function, run);
    for (const Note& note : trace.notes(run))
      if (note.kind == NoteKind::State && version && note.function == version->name) {
        if (prose.paragraphs.empty())
          prose.add(Style::Heading) << "The Attributor's own final states at " << naming.step(run);
        prose.add(Style::Aside) << note.name + ": " + note.text;
      }
    if (!prose.paragraphs.empty())
      return;
  }
}

/// Where the pass does not look at the function, the replay has nothing to tell.
void tellInapplicable(const Trace& trace, const Replay& replay, const Member& member,
                      const Naming& naming, AttributeAnswer& answer) {
  const std::string& triple = replay.program().module().triple;
  const bool clusters = replay.rule().attribute == amdgpuClusterDims;
  const std::string& cpu = member.version().target.cpu;
  Paragraph& text = answer.prose.add();
  text << naming.function(member.facts->symbol) << " has "
       << strong(clusters       ? member.facts->clusterDims.spelling() + " cluster dims"
                 : answer.value ? replay.rule().attribute + " = " + *answer.value
                                : "no " + replay.rule().attribute)
       << ". ";
  answer.reason = clusters ? "target-without-clusters" : "not-applicable";
  if (member.isEntry() && replay.rule().direction == Rule::Direction::CallerToCallee) {
    text << "It is a kernel, and keeps what it declares.";
    answer.reason = "kernel";
    answer.origins = {member.facts->symbol};
  } else if (member.version().declaration &&
             (member.isIntrinsic() || member.version().target.hasClusters)) {
    text << "It is only declared, and the pass leaves it alone.";
    answer.reason = "externally-visible";
  } else if (!target::isAmdgcn(triple)) {
    text << "Only amdgpu-attributor propagates it, and " +
                (triple.empty() ? "the module names no target." : "the target is " + triple + '.');
  } else if (clusters && predatesClusters(trace)) {
    text << "LLVM propagates them from version 22 on, and this is older.";
  } else {
    text << (cpu.empty() || cpu.starts_with("generic") ? "The default CPU" : cpu) +
                (clusters ? " has no work-group clusters" : " has no AGPRs to allocate") +
                ", so the pass does not propagate it.";
  }
}

void tellOutcome(const Trace& trace, const Replay& replay, FunctionIndex index,
                 const Naming& naming, AttributeAnswer& answer) {
  const Member& member = replay.program()[index];
  const Rule& rule = replay.rule();
  Prose& prose = answer.prose;
  if (replay.deletes(index))
    prose.add() << "It is internal and nothing that lives calls it, so the pass deletes it.";
  else if (replay.applies(index) && replay.state(index).isLost() && answer.replayed &&
           answer.replayed == member.valueOf(rule.attribute) &&
           replay.start(index).cause != Cause::Entry && rule.attribute != "convergent" &&
           rule.attribute != uniformWorkGroups)
    prose.add(Style::Warning)
        << "The IR keeps " + quoted(answer.replayed) +
               " although the pass gave up on this function. Its neighbours do not see it.";
  if (replay.applies(index) && !replay.start(index).final)
    prose.add(Style::Aside) << rule.law;

  if (!answer.passStep.valid())
    return;
  if (!trace.versionAt(member.facts->symbol, answer.passStep) && !replay.deletes(index)) {
    prose.add() << "Then " << naming.step(answer.passStep)
                << " deleted it, so there is no result to check the replay against.";
    return;
  }
  const auto actual =
      valueIn(trace, trace.versionAt(member.facts->symbol, answer.passStep), rule.attribute);
  const bool agrees = replay.allows(index, actual);
  answer.agrees = agrees;
  if (agrees) {
    prose.add(Style::Aside) << "This is our replay, and it agrees with "
                            << naming.step(answer.passStep) << ".";
    return;
  }
  Paragraph warning{Style::Warning};
  warning << "Our replay gives " + quoted(answer.replayed) + ", but "
          << naming.step(answer.passStep) << " left " + quoted(actual) + ". Trust LLVM's result. "
          << (trace.step(answer.passStep).inferred
                  ? "The replay sees only what the dumps show."
                  : "The replay leaves out the Attributor's limit on iterations; if that is not in "
                    "play, this is a bug.");
  prose.paragraphs.insert(prose.paragraphs.begin(), std::move(warning));
}

void explainByReplay(const Trace& trace, StepIndex step, SymbolId function, const Rule& rule,
                     AttributeAnswer& answer) {
  answer.passStep = findPropagatingStep(trace, rule, function, step);
  const StepIndex present = trace.versionAt(function, step) ? step : stepBefore(step);
  const StepIndex from = answer.passStep.valid() ? stepBefore(answer.passStep) : present;
  answer.replay = std::make_shared<Replay>(trace, from, rule);
  const Replay& replay = *answer.replay;
  const FunctionIndex index = replay.program().indexOf(function).value_or(0);
  const Member& member = replay.program()[index];
  const Naming naming(trace, step, from);
  const bool clusters = rule.attribute == amdgpuClusterDims;
  answer.replayed = replay.predicted(index);

  if (replay.applies(index)) {
    const bool waiting = !answer.passStep.valid() && replay.start(index).cause != Cause::Entry;
    if (waiting)
      answer.prose.add(Style::Aside) << std::string(rule.pass) +
                                            " has not run on it yet, and the IR holds " +
                                            quoted(answer.value) + ". Our replay predicts:";
    narrate(trace, step, replay, index, answer);
    const State state = replay.state(index);
    answer.state = rule.spell(state);
    if (clusters && !std::isalpha(static_cast<unsigned char>(answer.state.front())))
      answer.state = "fixed";
    else if (clusters && !state.reached())
      answer.state = "unknown";
    if (waiting || (clusters && (answer.reason == "skipped" || answer.reason == "blocked")))
      answer.reason = "not-propagated-yet";
  } else {
    answer.state = clusters ? std::string(member.facts->clusterDims.kindName())
                            : answer.value.value_or("unknown");
    tellInapplicable(trace, replay, member, naming, answer);
  }
  tellOutcome(trace, replay, index, naming, answer);
}

std::string versionOf(const Trace& trace) {
  return trace.release().known() ? "LLVM " + std::to_string(trace.release().major)
                                 : "the LLVM that wrote these dumps";
}

/// Drops whatever a replay has put in the answer.
void tellNotReplayed(const Naming& naming, SymbolId function, const std::string& attribute,
                     const std::string& because, AttributeAnswer& answer) {
  answer = {.value = answer.value, .reason = "not-replayed", .history = answer.history};
  const std::string value = answer.value.value_or("");
  answer.prose.add() << naming.function(function) << (answer.value ? " has " : " does not have ")
                     << strong(attribute + (value.empty() ? "" : " = " + value))
                     << (answer.history.empty() ? " at any step." : ".");
  if (!because.empty())
    answer.prose.add(Style::Aside) << because;
}

void explainByRule(const Trace& trace, StepIndex step, SymbolId function,
                   const std::string& attribute, AttributeAnswer& answer) {
  const Naming naming(trace, step, step);
  const std::string ours = "LLVM " + std::to_string(rulesVersion);
  const Rule* rule = findRule(trace, attribute);
  if (!rule)
    return tellNotReplayed(naming, function, attribute,
                           "Its rule is not replayed: we have that of " + ours + ", which " +
                               versionOf(trace) + " does not follow.",
                           answer);
  // Machine code has the attributes of the LLVM IR that it was made from.
  while (step.value > 0 && trace.step(step).backEnd && trace.versionBefore(function, step))
    step = stepBefore(step);
  explainByReplay(trace, step, function, *rule, answer);
  if (answer.agrees == false && trace.release().major != rulesVersion)
    return tellNotReplayed(naming, function, attribute,
                           "Its rule is not replayed: we have that of " + ours +
                               ", which does not give what " + versionOf(trace) + " did here.",
                           answer);
  if (trace.step(step).inferred && answer.agrees != false)
    answer.prose.add(Style::Aside)
        << "The replay follows " + ours + "'s rules, and sees only what the dumps show.";
  if (attribute == uniformWorkGroups && rule == findRule(attribute) &&
      std::ranges::any_of(answer.origins, [&](SymbolId origin) {
        const auto value =
            valueIn(trace, trace.versionAt(origin, answer.replay->program().step()), attribute);
        return value && value->empty();
      }))
    answer.prose.add(Style::Warning)
        << "The attribute is written without a value, which means true after " + ours + ". But " +
               versionOf(trace) + R"( wants ="true", and takes anything else for false.)";
}

} // namespace

AttributeAnswer whyAttribute(const Trace& trace, StepIndex step, SymbolId function,
                             const std::string& attribute) {
  if (trace.step(StepIndex(0)).language == Language::Asm) {
    AttributeAnswer unknown{.reason = "not-replayed"};
    unknown.prose.add() << "Assembly does not say which attributes its IR had.";
    return unknown;
  }
  AttributeAnswer answer{.value = valueIn(trace, trace.versionAt(function, step), attribute),
                         .history = historyOf(trace, function, attribute)};
  const Naming naming(trace, step, step);
  const Language language = trace.step(step).language;
  const bool asksForClusters = attribute == amdgpuClusterDims || attribute == nvvmClusterDim ||
                               attribute.ends_with("known_cluster_size");
  if (language == Language::Mlir && asksForClusters) {
    tellClusterSize(trace, {trace.versionAt(function, step) ? step : stepBefore(step), function},
                    answer);
  } else if (findRule(attribute) && language != Language::Mlir &&
             trace.step(StepIndex(0)).language != Language::Mir) {
    explainByRule(trace, step, function, attribute, answer);
  } else {
    tellNotReplayed(
        naming, function, attribute,
        language == Language::Mlir ? "" : "The rules for this attribute are not replayed.", answer);
  }
  tellHistory(trace, naming, answer.history, answer.prose);
  tellAttributorStates(trace, step, function, naming, answer.states);
  return answer;
}

} // namespace lanescope::explain
