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

/// Any further lines hold its input.
std::string commandOf(const Trace& trace) {
  return trace.origin().command.substr(0, trace.origin().command.find('\n'));
}

/// Of several compilers: the last for the back end, or the one that names the pass, or the first.
plan::Invocation invocationOf(const Trace& trace, bool backEnd, const std::string& pass) {
  std::optional<plan::Invocation> found;
  for (const sandbox::Stage& stage :
       sandbox::splitStages(commandOf(trace)).value_or(std::vector<sandbox::Stage>())) {
    if (stage.words.empty())
      continue;
    std::vector<std::string> words(stage.words.begin() + 1, stage.words.end());
    std::erase_if(words, [](const std::string& word) {
      return word == "-o" || word.size() < 2 || !word.starts_with('-');
    });
    if (auto call = plan::Invocation::parseCall(
            stage.words[0].substr(stage.words[0].rfind('/') + 1), words);
        call && (!found || backEnd ||
                 (!pass.empty() && call->passes.value_or("").find(pass) != std::string::npos)))
      found = std::move(call);
  }
  return found.value_or(plan::Invocation());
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

Reproducer makeReproducer(const Trace& trace) {
  const Step& last = trace.step(trace.lastStep());
  std::optional<Activity> culprit =
      last.failed ? Activity{last.pass, last.unit.name} : trace.running();
  StepIndex before = last.failed ? stepBefore(trace.lastStep()) : trace.lastStep();
  // Machine passes cannot be run singly, and a tool's dumps do not say which pass came next.
  if (last.backEnd || !culprit) {
    while (before.value > 0 && (trace.step(before).backEnd || !last.backEnd))
      before = stepBefore(before);
    culprit.reset();
  }
  const bool mlir = trace.step(before).language == Language::Mlir;
  plan::Invocation invocation =
      invocationOf(trace, last.backEnd, culprit ? trace.string(culprit->pass) : "");
  if (last.backEnd && invocation.tool != plan::Tool::Llc)
    invocation = {.flags = trace.module(last.module).backEndFlags, .tool = plan::Tool::Llc};
  else if (!mlir && invocation.tool == plan::Tool::MlirOpt)
    invocation = {};
  const std::string comment = mlir ? "// " : "; ";
  std::string text = comment + "From: " + text::printable(commandOf(trace)) + '\n';
  if (culprit) {
    const std::string& pass = trace.string(culprit->pass);
    text +=
        comment + "The module as " +
        text::printable(pass + " found it, when it was to run on " + trace.string(culprit->unit)) +
        ".\n";
    std::string whole = withParameters(pass, invocation.passes.value_or(""));
    if (mlir && whole.ends_with('}'))
      whole = pass + '=' +
              sandbox::quote(whole.substr(pass.size() + 1, whole.size() - pass.size() - 2));
    invocation.passes = mlir ? "--" + whole : whole;
  }
  std::erase_if(invocation.flags,
                [](const std::string& flag) { return plan::flagName(flag) == "split-input-file"; });
  text += comment + "RUN: " + text::printable(invocation.command("")) + " %s\n\n";
  return {mlir ? ".mlir" : ".ll", text + text::ModuleText(trace, before).whole()};
}

Reproducer makeUniformityTest(const Trace& trace, StepIndex step, const launch::Finding& finding) {
  const launch::Place place = finding.at.stack.at(0);
  const launch::Job job = jobAt(trace, step);
  const std::string& triple = trace.module(trace.step(step).module).triple;
  const std::string run = "opt " + sandbox::quote("-mtriple=" + triple) +
                          (job.cpu.empty() ? "" : ' ' + sandbox::quote("-mcpu=" + job.cpu)) +
                          " -passes='print<uniformity>' -disable-output %s 2>&1 | FileCheck %s";
  std::string text;
  for (const std::string& line : {"RUN: " + run, "In a simulated run, " + sentenceOf(finding) + '.',
                                  "CHECK-LABEL: for function '" + place.function + "':",
                                  "CHECK: DIVERGENT: " + place.value + " = "})
    text += "; " + text::printable(line) + '\n';
  return {".ll", text + '\n' + job.module};
}

} // namespace lanescope::runner
