#include "app/cli/Recording.h"

#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/explain/Advice.h"
#include "core/files/Save.h"
#include "core/job/Slots.h"
#include "core/runner/Failure.h"
#include "core/runner/Reading.h"
#include "core/runner/Reproducer.h"
#include "core/runner/Run.h"
#include "core/sandbox/Shell.h"
#include "core/text/Names.h"
#include "core/text/Tokens.h"

#include <QEventLoop>

namespace lanescope::app {
namespace {

using namespace trace;

SymbolId findFunction(const Trace& trace, StepIndex step, const std::string& name,
                      bool removedToo) {
  const text::Names names(trace, step);
  for (const std::string& spelling : {name, text::unquoteName(name)})
    if (const SymbolId function = names.findFunction(spelling); function.valid())
      return function;
  std::string namesakes;
  for (const SymbolId function : trace.symbolsAt(step, SymbolKind::Function))
    if (trace.versionAt(function, step)->name == name)
      namesakes += (namesakes.empty() ? "" : " or ") + names.of(function);
  if (!namesakes.empty())
    throw CommandError(ExitStatus::WrongUsage,
                       "several modules have a function '" + name + "'; say " + namesakes);
  std::string message = "there is no function '" + name + "' at step " + std::to_string(step.value);
  for (std::size_t symbol = 0; symbol < trace.symbolCount(); ++symbol) {
    const auto history = trace.history(SymbolId(symbol));
    for (const Change& change : history) {
      const Version* version = change.version.valid() ? &trace.version(change.version) : nullptr;
      if (!version || version->kind != SymbolKind::Function ||
          (version->name != name && version->demangled != name &&
           text::qualifiedName(*version) != name))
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

/// In a run of several modules, a function's last step is that of the last module that has it.
StepIndex lastStepWith(const Trace& trace, const std::string& name) {
  for (std::size_t module = trace.moduleCount(); module-- > 0;)
    if (const StepIndex last = trace.stepsOf(ModuleId(module)).last;
        text::Names(trace, last).findFunction(name).valid())
      return last;
  return trace.lastStep();
}

void saveReproducer(const Trace& trace, const std::string& file) {
  if (file.empty())
    return trace.step(trace.lastStep()).backEnd
               ? printNote("--reproducer OUT writes a test that runs the back end alone")
           : trace.outcome() == Outcome::Crashed
               ? printNote("--reproducer OUT writes a test that runs this pass alone")
               : void();
  try {
    const auto saving = delayEnd();
    files::save(file, runner::makeReproducer(trace).text);
    printNote("wrote the reproducer " + file);
  } catch (const std::system_error& error) {
    printError(error.what());
  }
}

void printMlirNotes(const Trace& trace, const Options& options) {
  if (trace.outcome() != Outcome::Finished || trace.stepCount() == 0 ||
      !options.request.lower.value_or(false))
    return;
  const Language reached = trace.step(trace.lastStep()).language;
  if (reached == Language::Llvm && trace.step(StepIndex(0)).language == Language::Mlir)
    printNote("the module names no GPU target, so lowering ends at LLVM IR. For assembly, give "
              "--mtriple or --mcpu.");
  if (reached != Language::Mlir)
    return;
  std::string text = "nothing was lowered: the run does not end in the LLVM dialect.";
  for (const explain::LoweringOffer& offer : explain::loweringOffersFor(trace))
    text += "\nFor " + std::string(offer.language) + ": --passes " + sandbox::quote(offer.pipeline);
  printNote(text);
}

} // namespace

ExitStatus Recording::status() const {
  return trace->outcome() == Outcome::Finished ? ExitStatus::Done : ExitStatus::Failed;
}

input::Input readInput(const Options& options) {
  auto read = input::read(QString::fromStdString(options.file), options.request.limits,
                          QString::fromStdString(options.part));
  if (const auto* error = std::get_if<input::ReadError>(&read))
    throw CommandError(ExitStatus::Failed, error->message.toStdString());
  if (const QString note = std::get<input::Input>(read).note; !note.isEmpty())
    printNote(options.file + ": " + note.toStdString());
  return std::get<input::Input>(std::move(read));
}

Recording record(const Options& options) {
  return record(readInput(options), options);
}

Recording record(const input::Input& file, const Options& options) {
  const Interruptible interruptible(options.request.patience);
  const std::stop_token interrupted = interruption();
  runner::Run run(file, options.request);
  QEventLoop loop;
  job::listen(&run, &runner::Run::ended, &loop, &QEventLoop::quit);
  QTimer tick;
  const bool showsProgress = isTerminal(stderr);
  job::listen(&tick, &QTimer::timeout, &loop, [&] {
    if (interrupted.stop_requested())
      run.cancel();
    else if (showsProgress)
      std::fprintf(stderr, "\rrecording: %zu steps", run.trace()->stepCount());
  });
  tick.start(std::chrono::milliseconds(50));
  loop.exec();
  if (showsProgress)
    std::fputs("\r\x1b[K", stderr);

  const runner::Preparation& ready = run.ready();
  if (ready.error)
    throw CommandError(ready.error->wrongUsage ? ExitStatus::WrongUsage : ExitStatus::Failed,
                       ready.error->message);
  const plan::Plan& plan = ready.plan;
  if (!plan.invocation.doesWork() && !options.request.runLine && options.position.step.value > 0)
    if (const auto& runs = ready.runLines; !runs.empty() && !runs.front().chief())
      printNote("RUN line 1 cannot be stepped: " + runs.front().obstacle +
                ". Give a pipeline with --passes.");
  const Trace& trace = *run.trace();
  const auto chunks = std::max<std::ptrdiff_t>(std::ssize(trace.chunks()), 1);
  if (plan.chunk > chunks && (trace.stepCount() > 0 || chunks > 1))
    throw CommandError(ExitStatus::WrongUsage, "there is no chunk " + std::to_string(plan.chunk) +
                                                   ": the file has " + std::to_string(chunks));
  Recording recording = conclude(
      run.trace(), options.position,
      (options.command == Options::Command::Why && options.value.empty() && options.cost.empty()) ||
          options.command == Options::Command::Remarks ||
          options.command == Options::Command::Launch || options.view == Options::View::Launch);
  recording.plan = plan;
  printMlirNotes(trace, options);
  if (runner::canReproduce(trace) &&
      (options.command != Options::Command::Reduce || !options.reproducer.empty()))
    saveReproducer(trace, options.reproducer);
  if (runner::failedToParse(trace) && options.request.toolchain.isOwn() && !file.isLog) {
    const auto [cause, other] =
        runner::adviseOnReading(ready.input, trace.diagnostics(), interrupted);
    printNote(
        !cause.empty() ? cause
        : other.empty()
            ? "if this was written for another version of LLVM, name that with --toolchain DIR"
            : "another version of LLVM can read this. Try --toolchain " +
                  sandbox::quote(other.string()));
  }
  if (const auto line = static_cast<std::size_t>(plan.runLine) - 1;
      options.command == Options::Command::Steps && options.request.stage == 0 &&
      !options.request.overrides.passes && plan.sequel.empty() && line < ready.runLines.size())
    if (const auto [first, end] = ready.runLines[line].chain(); end - first > 1)
      printNote("this is stage " + std::to_string(plan.stage) + " of " + std::to_string(end) +
                ". --stage all goes through them all.");

  runner::FactFinder facts = run.factFinder();
  const std::size_t told = trace.diagnostics().size();
  using enum Options::Command;
  if (options.command == Record || options.command == Lesson ||
      options.view == Options::View::Report)
    facts.findAll(interrupted);
  if (options.command == Render && recording.step.valid())
    facts.find(stepBefore(recording.step), interrupted);
  if (options.command == Show || options.command == Why || options.command == Render ||
      options.command == Compare)
    facts.find(recording.step, interrupted);
  printDiagnostics(trace, told);
  if (plan.chunk == 0 && chunks > 1 && recording.step.valid() && !recording.function.valid() &&
      (options.command == Options::Command::Show || options.command == Options::Command::Render))
    printNote("this is chunk " +
              std::to_string(trace.module(trace.step(recording.step).module).chunk) + " of " +
              std::to_string(chunks) + ". Choose one with --chunk.");
  return recording;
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
  if (position.step == Position::last && !position.function.empty() &&
      recording.trace->moduleCount() > 1)
    recording.step = lastStepWith(*recording.trace, position.function);
  if (!position.function.empty())
    recording.function =
        findFunction(*recording.trace, recording.step, position.function, removedToo);
  return recording;
}

std::vector<explain::LaunchSite> launchesIn(const Recording& recording, const Options& options) {
  const Trace& trace = *recording.trace;
  if (recording.step.valid() && trace.step(StepIndex(0)).language != Language::Mlir)
    throw CommandError(ExitStatus::Failed, "launches are read from MLIR, and this is not MLIR");
  std::vector<explain::LaunchSite> sites;
  if (options.position.step != Position::last && recording.step.valid())
    sites = explain::findLaunches(trace, recording.step);
  else
    sites = explain::findLaunches(trace);
  std::erase_if(sites, [&](const explain::LaunchSite& site) {
    return recording.function.valid() && !site.concerns(trace, recording.function);
  });
  if (options.block && !sites.empty() &&
      std::ranges::none_of(sites, [&](const auto& site) { return site.hasBlock(*options.block); }))
    throw CommandError(ExitStatus::WrongUsage, "--block lies outside the grid of " +
                                                   explain::spell(sites.front().launch.grid));
  return sites;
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
