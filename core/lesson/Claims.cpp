#include "core/lesson/Claims.h"

#include "core/diff/Listing.h"
#include "core/explain/WhyAttribute.h"
#include "core/explain/WhyValue.h"
#include "core/text/Names.h"

#include <algorithm>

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

/// What the run says where the claim has its last word.
QString answer(const QStringList& words, const Trace& trace, const explain::Link& place) {
  const QString kind = words.value(0);
  const std::string subject = words.value(1).toStdString();
  if (kind == "dims" && words.size() == 3) {
    const explain::CallGraph graph(trace, place.step);
    const auto* function = graph.find(text::Names(trace, place.step).findFunction(subject));
    return function ? QString::fromStdString(function->clusterDims.spelling()) : "no such function";
  }
  if (!place.function.valid() || words.size() != 3)
    return "a claim needs the page's function, and three words";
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
  return place;
}

QStringList check(const Page& page, const Trace& trace) {
  const explain::Link place = placeOf(page, trace);
  const QString missing = trace.outcome() != Outcome::Finished ? "result"
                          : !place.step.valid()                ? "step " + page.step
                          : place.function.valid() == page.function.isEmpty()
                              ? "function " + page.function
                          : place.value.valid() == page.value.isEmpty() ? "value " + page.value
                                                                        : "";
  if (!missing.isEmpty())
    return {QString::number(page.line) + ": the run has no " + missing};
  QStringList faults;
  for (const Claim& claim : page.claims)
    if (const QString found = answer(claim.words, trace, place); found != claim.words.value(2))
      faults << QString::number(claim.line) + ": claims '" + claim.words.join(' ') +
                    "', but the run gives: " + found;
  return faults;
}

} // namespace lanescope::lesson
