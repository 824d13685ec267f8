#include "app/cli/Recording.h"

#include "app/cli/Terminal.h"
#include "core/explain/Advice.h"
#include "core/text/Names.h"
#include "core/text/Tokens.h"

#include <QEventLoop>

#include <csignal>

namespace lanescope::app {
namespace {

using namespace trace;

volatile std::sig_atomic_t interrupted = 0;

SymbolId findFunction(const Trace& trace, StepIndex step, const std::string& name,
                      bool removedToo) {
  const text::Names names(trace, step);
  for (const std::string& spelling : {name, text::unquoteName(name)})
    if (const SymbolId function = names.findFunction(spelling); function.valid())
      return function;
  std::string message = "there is no function '" + name + "' at step " + std::to_string(step.value);
  for (std::size_t symbol = 0; symbol < trace.symbolCount(); ++symbol) {
    const auto history = trace.history(SymbolId(symbol));
    for (const Change& change : history) {
      const Version* version = change.version.valid() ? &trace.version(change.version) : nullptr;
      if (!version || version->kind != SymbolKind::Function ||
          (version->name != name && version->demangled != name))
        continue;
      const bool gone = !history.back().version.valid() && history.back().step <= step;
      if (gone && removedToo)
        return change.symbol;
      throw CommandError(
          ExitStatus::WrongUsage,
          message + "; there is one at step " + std::to_string(change.step.value) +
              (gone ? ", which step " + std::to_string(history.back().step.value) + " removed"
                    : ""));
    }
  }
  throw CommandError(ExitStatus::WrongUsage, message);
}

} // namespace

ExitStatus Recording::status() const {
  return trace->outcome() == Outcome::Finished ? ExitStatus::Done : ExitStatus::Failed;
}

std::pair<input::Input, lit::Plan> prepare(const Options& options) {
  auto read = input::read(QString::fromStdString(options.file));
  if (const auto* error = std::get_if<input::ReadError>(&read))
    throw CommandError(ExitStatus::Failed, error->message.toStdString());
  auto& input = std::get<input::Input>(read);
  auto plan =
      lit::makePlan(lit::findRunLines(input.text()), options.request, input.path.toStdString());
  if (const auto* error = std::get_if<lit::PlanError>(&plan))
    throw CommandError(error->wrongUsage ? ExitStatus::WrongUsage : ExitStatus::Failed,
                       error->message);
  return {std::move(input), std::get<lit::Plan>(std::move(plan))};
}

Recording record(const Options& options) {
  const auto [input, plan] = prepare(options);
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { interrupted = 1; });
  runner::EngineRun run(input, plan);
  QEventLoop loop;
  QObject::connect(&run, &runner::EngineRun::ended, &loop, &QEventLoop::quit);
  QTimer tick;
  const bool showsProgress = isTerminal(stderr);
  QObject::connect(&tick, &QTimer::timeout, &loop, [&] {
    if (interrupted)
      run.cancel();
    else if (showsProgress)
      std::fprintf(stderr, "\rrecording: %zu steps", run.trace()->stepCount());
  });
  tick.start(std::chrono::milliseconds(100));
  loop.exec();
  if (showsProgress)
    std::fputs("\r\x1b[K", stderr);

  if (!plan.invocation.passes && !options.request.runLine && options.position.step.value > 0)
    if (const auto runs = lit::findRunLines(input.text());
        !runs.empty() && !runs.front().invocation)
      printNote("RUN line 1 cannot be stepped: " + runs.front().obstacle +
                ". Give a pipeline with --passes.");
  return conclude(run.trace(), options.position,
                  options.command == Options::Command::Why && options.value.empty());
}

Recording conclude(std::shared_ptr<const Trace> trace, const Position& position, bool removedToo) {
  printDiagnostics(*trace);
  if (trace->outcome() == Outcome::Cancelled)
    printError("the run was cancelled");
  Recording recording{std::move(trace)};
  const StepIndex last = recording.trace->lastStep();
  const bool finished = recording.status() == ExitStatus::Done;
  if (!last.valid())
    return recording;
  if (position.step != Position::last && position.step > last)
    throw CommandError(finished ? ExitStatus::WrongUsage : ExitStatus::Failed,
                       "there is no step " + std::to_string(position.step.value) +
                           ": the last is " + std::to_string(last.value));
  recording.step = std::min(position.step, last);
  if (!position.function.empty())
    recording.function =
        findFunction(*recording.trace, recording.step, position.function, removedToo);
  return recording;
}

void printTargetAdvice(const Recording& recording, const explain::CallGraph& graph) {
  const Trace& trace = *recording.trace;
  if (!recording.step.valid())
    return;
  const auto advice = explain::adviseOnTarget(trace, recording.step, graph);
  if (!advice)
    return;
  const explain::TargetChoice offer = advice->offer.value_or(explain::TargetChoice());
  std::string text = advice->text + (advice->offer ? " Try" : "");
  for (const auto& [option, value] : {std::pair(" --mtriple ", offer.triple),
                                      {" --mcpu ", offer.cpu},
                                      {" --mattr ", offer.features}})
    text += value.empty() ? "" : option + value;
  printNote(text);
}

} // namespace lanescope::app
