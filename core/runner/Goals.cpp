// The goals that one compiler's own results decide.
#include "core/runner/Goals.h"

#include "core/checks/Writing.h"
#include "core/explain/Naming.h"
#include "core/explain/WhyAttribute.h"
#include "core/explain/WhyValue.h"
#include "core/runner/Reproducer.h"
#include "core/runner/Runnable.h"
#include "core/runner/StepCase.h"

#include <QRegularExpression>
#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;

/// Not valid unless the run came to its end, and the function is defined there.
explain::Snapshot endOf(const Trace& trace, const std::string& name) {
  if (trace.outcome() != Outcome::Finished || trace.stepCount() == 0)
    return {};
  const SymbolId function = text::Names(trace, trace.lastStep()).findFunction(name);
  const Version* const version = trace.versionAt(function, trace.lastStep());
  return version && !version->declaration ? explain::Snapshot{trace.lastStep(), function}
                                          : explain::Snapshot();
}

void requireLlvm(const Trace& trace, explain::Snapshot at) {
  const Version* const version = trace.versionAt(at.function, at.step);
  if (!version || version->language != Language::Llvm || version->declaration)
    throw std::runtime_error("that takes a function that is defined in LLVM IR at the step");
}

std::string errorOf(const Trace& trace) {
  const auto error = std::ranges::find(trace.diagnostics(), Severity::Error, &Diagnostic::severity);
  return error == trace.diagnostics().end() ? "" : error->text;
}

/// The message without what shrinks or is renamed along with the module.
QString signatureOf(const Trace& trace) {
  static const QRegularExpression fatal("(?:LLVM ERROR: |Assertion |UNREACHABLE ).*");
  static const QRegularExpression passing(
      R"((?<=died).*\K on .*|in function:? .*?(?:\): |\)$)|(?<=Cannot select: )[^=]*(?== )|)"
      R"((?<=Cannot select: ).*?= [\w:.]+\K.*|[%@](?!llvm\.)[-\w.$]+|0x\w+|\d+|'[^' ]*')");
  const QString text = QString::fromStdString(errorOf(trace));
  const auto plain = [&](QString line) {
    return line.remove(passing).remove(passing).simplified();
  };
  return trace.outcome() == Outcome::Finished || trace.stepCount() == 0
             ? QString()
             : plain(text.section('\n', 0, 0)) + '\n' + plain(fatal.match(text).captured()) + '\n' +
                   QString::fromStdString(trace.running() ? trace.string(trace.running()->pass)
                                                          : "");
}

struct AttributeState {
  std::optional<std::string> value;
  std::string reason;
  /// The function that the blocker calls, if it is a call.
  QString blocker;
  std::set<std::string> origins;
};

AttributeState stateOf(const Trace& trace, const explain::AttributeAnswer& answer) {
  static const QRegularExpression callee(R"(@[-\w.$]+(?=\())");
  AttributeState state{
      answer.value, answer.reason,
      callee.match(QString::fromStdString(answer.blocker.value_or(""))).captured()};
  for (const SymbolId origin : answer.origins)
    state.origins.insert(text::Names(trace, trace.lastStep()).of(origin));
  return state;
}

struct Verdict {
  bool operator==(const Verdict&) const = default;

  Uniformity uniformity = Uniformity::Unknown;
  bool onlyCaution = false;
  std::string source;
  std::set<flow::Spread> causes;
};

Verdict verdictAt(const Trace& trace, explain::Snapshot at, const std::string& name) {
  const auto answer = at.valid()
                          ? explain::whyValue(trace, at.step, at.function,
                                              explain::findValue(trace, at.step, at.function, name))
                          : std::nullopt;
  if (!answer)
    return {};
  Verdict verdict{answer->uniformity, answer->onlyCaution,
                  answer->chain.empty() ? "" : answer->chain.back().value};
  for (const explain::ValueAnswer::Step& link : answer->chain)
    if (link.cause != flow::Spread::Operand)
      verdict.causes.insert(link.cause);
  return verdict;
}

/// As print<uniformity> shows it.
std::string lineOfValue(const Trace& trace, explain::Snapshot at, const std::string& name) {
  const explain::ValueRef value = explain::findValue(trace, at.step, at.function, name);
  const auto position = explain::positionOf(trace, at, value.instruction);
  return position ? checks::patternFor(explain::briefText(
                        trace.body(*trace.versionAt(at.function, at.step)), *position))
                  : checks::patternFor(name) + "{{$}}";
}

} // namespace

Goal goalOfFailure(const Trace& trace, const plan::Plan& plan) {
  if (trace.outcome() != Outcome::Failed && trace.outcome() != Outcome::Crashed)
    throw std::runtime_error("the run does not fail");
  if (trace.stepCount() == 0)
    throw std::runtime_error("the input cannot be read, so no reducer can read it either");
  const std::string error = errorOf(trace);
  return {"it fails: " + error.substr(0, error.find('\n')),
          {caseOfFailure(trace, plan), wholeCaseOf(trace, plan, trace.lastStep())},
          [wanted = signatureOf(trace)](const Case& each, const std::stop_token& stop) {
            return signatureOf(*each.record(stop)) == wanted;
          },
          [](const Case& each, const auto& comments, const std::stop_token&) {
            return each.asTest(comments);
          },
          plan.toolchain};
}

Goal goalOfAttribute(const Trace& trace, const plan::Plan& plan, explain::Snapshot at,
                     const std::string& attribute, const std::stop_token& stop) {
  while (at.step.value > 0 && trace.step(at.step).backEnd)
    at.step = stepBefore(at.step);
  requireLlvm(trace, at);
  const explain::AttributeAnswer answer =
      explain::whyAttribute(trace, at.step, at.function, attribute);
  const AttributeState wanted = stateOf(trace, answer);
  const std::string name = text::Names(trace, at.step).of(at.function);

  StepIndex decisive = answer.passStep;
  for (const explain::AttributeEvent& event : answer.history)
    if (!answer.passStep.valid() && event.step <= at.step && !trace.isInput(event.step))
      decisive = event.step;
  std::vector<Case> starts;
  if (decisive.valid() && !plan.invocation.isLegacy())
    starts.push_back(caseOfStep(trace, plan, decisive, stop).alone);
  starts.push_back(wholeCaseOf(trace, plan, at.step));
  starts.push_back(caseAt(trace, plan, at.step, at.step));
  starts.back().plan.invocation.passes.reset();

  return {name +
              (!wanted.value           ? " lacks " + attribute
               : wanted.value->empty() ? " has " + attribute
                                       : " has " + attribute + " = " + *wanted.value) +
              " (" + wanted.reason + ')',
          std::move(starts),
          [=](const Case& each, const std::stop_token& cancel) {
            const std::shared_ptr<const Trace> run = each.record(cancel);
            const explain::Snapshot end = endOf(*run, name);
            if (!end.valid())
              return false;
            const AttributeState now =
                stateOf(*run, explain::whyAttribute(*run, end.step, end.function, attribute));
            return std::tie(now.value, now.reason, now.blocker) ==
                       std::tie(wanted.value, wanted.reason, wanted.blocker) &&
                   now.origins.empty() == wanted.origins.empty() &&
                   std::ranges::includes(wanted.origins, now.origins);
          },
          [name](const Case& each, const auto& comments, const std::stop_token& cancel) {
            return each.asTest(comments, checks::checksFor(each.output(cancel), name));
          },
          plan.toolchain};
}

Goal goalOfValue(const Trace& trace, const plan::Plan& plan, explain::Snapshot at,
                 const explain::ValueRef& value, const std::stop_token& stop) {
  requireLlvm(trace, at);
  const std::string function = text::Names(trace, at.step).of(at.function);
  Case start = caseAt(trace, plan, at.step, at.step);
  const std::string& cpu = trace.versionAt(at.function, at.step)->target.cpu;
  // A value that goes by its number would lose that to the first deletion.
  start.plan.invocation = {.passes = "instnamer", .cpu = cpu.starts_with("generic") ? "" : cpu};
  start.module = start.output(stop);
  start.plan.invocation.passes = "print<uniformity>";

  const std::shared_ptr<const Trace> named = start.record(stop, true);
  const explain::Snapshot there = endOf(*named, function);
  if (!there.valid())
    throw std::runtime_error("the step's module does not read back: " + errorOf(*named));
  const auto position = explain::positionOf(trace, at, value.instruction);
  const std::vector<Argument> arguments =
      trace.body(*trace.versionAt(at.function, at.step)).arguments;
  const auto argument = std::ranges::find(arguments, value.argument, &Argument::name);
  const std::string name =
      position
          ? explain::nameOfValue(
                *named, there.step, there.function,
                explain::Naming(*named, there.step, there.step).valueAt(there.function, *position))
      : argument == arguments.end() ? ""
                                    : named->body(*named->versionAt(there.function, there.step))
                                          .arguments.at(argument - arguments.begin())
                                          .name;
  const Verdict wanted = verdictAt(*named, there, name);
  if (wanted.uniformity == Uniformity::Unknown)
    throw std::runtime_error("that takes an argument, a result or a branch, with LLVM's verdict");

  const bool diverges = wanted.uniformity == Uniformity::Divergent;
  return {name + " in " + function + (diverges ? " is divergent" : " is uniform"),
          {start},
          [=](const Case& each, const std::stop_token& cancel) {
            const std::shared_ptr<const Trace> run = each.record(cancel, true);
            return verdictAt(*run, endOf(*run, function), name) == wanted;
          },
          [=](const Case& each, const auto& comments, const std::stop_token& cancel) {
            const std::shared_ptr<const Trace> run = each.record(cancel);
            return each.asTest(
                comments,
                {"CHECK-LABEL: for function '" + checks::patternFor(function) + "':",
                 (diverges ? "CHECK: DIVERGENT:{{.*}} " : "CHECK-NOT: DIVERGENT:{{.*}} ") +
                     lineOfValue(*run, endOf(*run, function), name)},
                true);
          },
          plan.toolchain};
}

} // namespace lanescope::runner
