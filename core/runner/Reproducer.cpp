#include "core/runner/Reproducer.h"

#include "core/plan/Invocation.h"
#include "core/runner/Runnable.h"
#include "core/sandbox/Shell.h"
#include "core/text/ModuleText.h"
#include "core/text/Tokens.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;

/// Machine passes cannot be run singly, and a tool's dumps do not say which pass came next.
std::optional<Activity> culpritOf(const Trace& trace) {
  const Step& last = trace.step(trace.lastStep());
  return last.backEnd  ? std::nullopt
         : last.failed ? Activity{last.pass, last.unit.name}
                       : trace.running();
}

/// A step does not know its pass's parameters, but the pipeline may spell them.
std::string withParameters(const std::string& pass, const std::string& pipeline) {
  const QRegularExpression spelt("(?<![-\\w])" +
                                 QRegularExpression::escape(QString::fromStdString(pass)) +
                                 R"((<[^<>]*>|\{[^{}]*\}))");
  const QString found = spelt.match(QString::fromStdString(pipeline)).captured();
  return found.isEmpty() ? pass : found.toStdString();
}

} // namespace

bool canReproduce(const Trace& trace) {
  return trace.stepCount() > 0 &&
         (trace.outcome() == Outcome::Failed || trace.outcome() == Outcome::Crashed) &&
         (trace.running() || trace.step(trace.lastStep()).failed ||
          trace.outcome() == Outcome::Crashed);
}

Case caseOfFailure(const Trace& trace, const plan::Plan& plan) {
  const StepIndex last = trace.lastStep();
  const std::optional<Activity> culprit = culpritOf(trace);
  if (!culprit)
    return wholeCaseOf(trace, plan, last);
  Case alone = caseAt(trace, plan, trace.step(last).failed ? stepBefore(last) : last, last);
  std::optional<std::string>& passes = alone.plan.invocation.passes;
  const std::string& pass = trace.string(culprit->pass);
  passes = withParameters(pass, passes.value_or(""));
  if (alone.language == Language::Mlir)
    passes =
        "--" +
        (passes->ends_with('}')
             ? pass + '=' +
                   sandbox::quote(passes->substr(pass.size() + 1, passes->size() - pass.size() - 2))
             : pass);
  return alone;
}

TestFile makeReproducer(const Trace& trace) {
  std::vector<std::string> comments{originOf(trace)};
  if (const std::optional<Activity> culprit = culpritOf(trace))
    comments.push_back("The module as " + trace.string(culprit->pass) +
                       " found it, when it was to run on " + trace.string(culprit->unit) + '.');
  return caseOfFailure(trace, {}).asTest(comments);
}

TestFile makeUniformityTest(const Trace& trace, StepIndex step, const launch::Finding& finding) {
  const launch::Place place = finding.at.stack.at(0);
  const launch::Job job = jobAt(trace, step);
  const std::string& triple = trace.module(trace.step(step).module).triple;
  const std::string run = "opt " + sandbox::quote("-mtriple=" + triple) +
                          (job.cpu.empty() ? "" : ' ' + sandbox::quote("-mcpu=" + job.cpu)) +
                          " -passes='print<uniformity>' -disable-output %s 2>&1 | FileCheck %s";
  std::string text;
  for (const std::string& line :
       {"RUN: " + run, "In a simulated run, " + sentenceOf(finding) + '.',
        "CHECK-LABEL: for function '" + place.function + "':",
        std::string("CHECK-NOT: for function"), "CHECK: DIVERGENT: " + place.value + " = "})
    text += "; " + text::printable(line) + '\n';
  return {".ll", text + '\n' + job.module};
}

} // namespace lanescope::runner
