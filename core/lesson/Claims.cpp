#include "core/lesson/Claims.h"

#include "core/diff/Listing.h"
#include "core/explain/SourceMap.h"
#include "core/explain/WhyAttribute.h"
#include "core/explain/WhyResource.h"
#include "core/explain/WhyValue.h"
#include "core/runs/Profile.h"
#include "core/runs/WaveHistory.h"
#include "core/text/Names.h"

#include <QStringList>
#include <algorithm>
#include <cmath>

namespace lanescope::lesson {
namespace {

using namespace trace;

/// A pass stands for its first run that changed the function, or else its first run.
StepIndex stepOf(const Page& page, const Trace& trace) {
  bool numbered = false;
  if (const StepIndex number(page.step.toUInt(&numbered)); numbered || page.step == "last")
    return !numbered ? trace.lastStep() : number.value < trace.stepCount() ? number : StepIndex();
  const auto runs = trace.stepsOfPass(page.step.section(':', -1).toStdString());
  const auto found = std::ranges::find_if(runs, [&](StepIndex run) {
    return page.function.isEmpty()
               ? trace.step(run).changed
               : trace.changedAt(text::Names(trace, run).findFunction(page.function.toStdString()),
                                 run);
  });
  if (runs.empty())
    return {};
  const StepIndex step = found == runs.end() ? runs.front() : *found;
  return page.step.startsWith("before:") ? stepBefore(step) : step;
}

/// Nothing if the claim is not about a launch's counts.
std::optional<double> countOf(const QStringList& words, const runs::Launch& launch,
                              const runs::Profile& profile) {
  const QString& kind = words.first();
  const bool ofLine = words.size() == 3 && words[1].toInt() > 0;
  const runs::Tally* const line = ofLine ? profile.ofLine(words[1].toInt()) : nullptr;
  const runs::Tally tally = line ? *line : ofLine ? runs::Tally() : runs::Tally{launch.counts};
  const launch::MemoryCounts memory = tally.counts.memory.value_or(launch::MemoryCounts());
  const auto amount = [&](runs::Measure measure) {
    return profile.amountOf(tally, measure).value_or(0);
  };
  if (kind == "waves")
    return launch::volumeOf(launch.shape.grid) * runs::wavesInBlock(launch);
  if (kind == "instructions")
    return tally.counts.waveInstructions;
  if (kind == "executions" && ofLine)
    return tally.executions;
  if (kind == "lane-use")
    return std::round(100 * amount(runs::Measure::LaneUse));
  if (kind == "sectors")
    return amount(runs::Measure::Sectors);
  if (kind == "conflicts")
    return memory.bankConflicts;
  if (kind == "requests")
    return memory.loads.requests + memory.stores.requests;
  return std::nullopt;
}

QString answerOfRun(const QStringList& words, const Page& page, const Result& result) {
  if (!result.execution)
    return "no run";
  const runs::Execution& execution = *result.execution;
  if (!execution.failures.empty())
    return QString::fromStdString(execution.failures.front().text);
  if (words.first() == "output")
    return QString::fromStdString(execution.output).simplified();
  if (words.first() == "findings") {
    QStringList kinds;
    for (const launch::Finding& finding : execution.findings())
      kinds << QString::fromStdString(std::string(nameOf(finding.kind)));
    kinds.sort();
    kinds.removeDuplicates();
    return kinds.isEmpty() ? "none" : kinds.join(',');
  }
  if (page.launch == 0 || page.launch > execution.launches.size())
    return "no such launch";
  const runs::Launch& launch = execution.launches[page.launch - 1];
  const auto count = countOf(words, launch, runs::Profile(launch, result.trace, execution.step));
  return count ? QString::number(*count, 'g', 12) : "no such claim";
}

bool isOfRun(const QString& kind) {
  static const QStringList kinds{"output",   "findings", "waves",     "instructions", "executions",
                                 "lane-use", "sectors",  "conflicts", "requests"};
  return kinds.contains(kind);
}

bool meets(const QString& found, const QString& wanted) {
  bool isNumber = false;
  const double number = found.toDouble(&isNumber);
  const double bound = wanted.section(':', 1).toDouble();
  return wanted.startsWith("under:")  ? isNumber && number < bound
         : wanted.startsWith("over:") ? isNumber && number > bound
                                      : found == wanted;
}

QString faultOf(const Claim& claim, const QString& found) {
  return QString::number(claim.line) + ": claims '" + claim.words.join(' ') +
         "', but the run gives: " + found;
}

QString answerOfCompiler(const QStringList& words, const Trace& trace, const explain::Link& place) {
  const QString kind = words.value(0);
  const std::string subject = words.value(1).toStdString();
  if (kind == "dims" && words.size() == 3) {
    const explain::CallGraph graph(trace, place.step);
    const auto* function = graph.find(text::Names(trace, place.step).findFunction(subject));
    return function ? QString::fromStdString(function->clusterDims.spelling()) : "no such function";
  }
  if (!place.function.valid() || words.size() != 3)
    return "a claim needs the page's function, and three words";
  if (const auto resource = target::resourceNamed(subject);
      resource && (kind == "resource" || kind == "limit")) {
    const explain::ResourceAnswer why = explain::whyResource(trace, place.function, *resource);
    return kind == "limit" ? QString::fromStdString(why.limitedBy)
           : why.value     ? QString::number(*why.value)
                           : "unknown";
  }
  if (kind == "reason")
    return QString::fromStdString(
        explain::whyAttribute(trace, place.step, place.function, subject).reason);
  const diff::Listing listing = diff::listFunction(trace, place.function, place.step);
  if (kind == "count")
    return QString::number(std::ranges::count_if(listing, [&](const diff::Line& line) {
      return line.kind == diff::Line::Kind::Instruction &&
             line.text.find(subject) != std::string::npos;
    }));
  const explain::ValueRef value = explain::findValue(trace, place.step, place.function, subject);
  const auto why = explain::whyValue(trace, place.step, place.function, value);
  if (!why)
    return "no such value";
  if (kind == "value")
    return why->uniformity == Uniformity::Unknown     ? "unknown"
           : why->uniformity == Uniformity::Divergent ? "divergent"
                                                      : "uniform";
  if (kind == "cause")
    return why->chain.empty()
               ? "none"
               : QString::fromStdString(std::string(explain::nameOf(why->chain.front().cause)));
  const auto line = std::ranges::find(listing, value.instruction, &diff::Line::instruction);
  const auto costs =
      line == listing.end() || !value.instruction.valid() ? std::nullopt : line->costs;
  if (costs && (kind == "throughput" || kind == "size"))
    return QString::number(
        (*costs)[kind == "size" ? CostKind::CodeSize : CostKind::Throughput].value);
  return "no such claim";
}

} // namespace

explain::Link placeOf(const Page& page, const Trace& trace) {
  explain::Link place{stepOf(page, trace)};
  if (place.step.valid() && !page.function.isEmpty())
    place.function = text::Names(trace, place.step).findFunction(page.function.toStdString());
  if (place.function.valid() && !page.value.isEmpty())
    place.value = explain::findValue(trace, place.step, place.function, page.value.toStdString());
  else if (place.function.valid() && page.sourceLine > 0)
    if (const auto ids =
            explain::SourceMap(trace).instructionsOf(page.sourceLine, {place.step, place.function});
        !ids.empty())
      place.value = {ids.front()};
  return place;
}

Judgement judge(const Claim& claim, const Page& page, const Result& result) {
  const explain::Link place = placeOf(page, result.trace);
  if (result.trace.outcome() != trace::Outcome::Finished || !place.step.valid())
    return {false, "no result"};
  const QString found = claim.words.size() < 2 ? "no such claim"
                        : isOfRun(claim.words.first())
                            ? answerOfRun(claim.words, page, result)
                            : answerOfCompiler(claim.words, result.trace, place);
  return {claim.words.size() >= 2 && meets(found, claim.words.last()), found};
}

QStringList check(const Page& page, const Result& result) {
  const explain::Link place = placeOf(page, result.trace);
  const std::size_t launches = result.execution ? result.execution->launches.size() : 0;
  const QString missing =
      result.trace.outcome() != trace::Outcome::Finished  ? "result"
      : !place.step.valid()                               ? "step " + page.step
      : place.function.valid() == page.function.isEmpty() ? "function " + page.function
      : !place.value.valid() && !page.value.isEmpty()     ? "value " + page.value
      : !place.value.valid() && page.sourceLine > 0 && page.goals.empty()
          ? "code of the function at line " + QString::number(page.sourceLine)
      : page.launch > launches ? "launch " + QString::number(page.launch)
      : page.launch > 0 &&
              !runs::waveNumbered(page.wave, result.execution->launches[page.launch - 1])
          ? "wave " + QString::number(page.wave)
          : "";
  if (!missing.isEmpty())
    return {QString::number(page.line) + ": the run has no " + missing};
  QStringList faults;
  for (const Claim& claim : page.claims)
    if (const auto [holds, found] = judge(claim, page, result); !holds)
      faults << faultOf(claim, found);
  if (!page.goals.empty() && std::ranges::all_of(page.goals, [&](const Goal& goal) {
        return judge(goal.claim, page, result).holds;
      }))
    faults << QString::number(page.line) + ": the task is done before the reader begins";
  return faults;
}

QStringList checkSolution(const Page& page, const Result& result) {
  QStringList faults;
  for (const Goal& goal : page.goals)
    if (const auto [holds, found] = judge(goal.claim, page, result); !holds)
      faults << faultOf(goal.claim, found) + ", with the solution";
  return faults;
}

} // namespace lanescope::lesson
