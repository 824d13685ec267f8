#include "core/runner/EngineRun.h"

#include "core/engine/Request.h"
#include "core/explain/Launches.h"
#include "core/input/Limits.h"
#include "core/runner/Failure.h"
#include "core/trace/Codec.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <algorithm>
#include <csignal>

namespace lanescope::runner {

using namespace trace;

QString enginePath(lit::Tool tool) {
  return QCoreApplication::applicationDirPath() +
         (tool == lit::Tool::MlirOpt ? "/lanescope-engine-mlir" : "/lanescope-engine");
}

namespace {

using namespace std::chrono_literals;

/// A tool dumps after each pass, so its silence says more than our engine's.
constexpr auto patienceWithTools = 30s;
constexpr auto patienceWithEngine = 300s;

QString qt(const std::string& text) {
  return QString::fromStdString(text);
}

QStringList argumentsFor(const input::Input& input, const lit::Plan& plan) {
  const lit::Invocation& invocation = plan.invocation;
  QStringList arguments{plan.confined ? "record-confined" : "record", input.name};
  if (input.isAsOnDisk() && (input.isLog || plan.readsDumps()))
    arguments << "file"
              << (plan.toolchain.canConfine(
                      plan.toolchain.find(std::string(nameOf(invocation.tool)))) &&
                          !input.name.startsWith('-') && !input.name.startsWith('@')
                      ? input.name
                      : input.path);
  if (input.isLog)
    return arguments << "drive" << "log" << "" << "" << "0" << "target"
                     << qt(invocation.triple.value_or("")) << "" << "";
  if (plan.readsDumps())
    arguments << "drive"
              << (invocation.tool == lit::Tool::MlirOpt ? "mlir"
                  : invocation.tool == lit::Tool::Llc   ? (input.isMir() ? "mir" : "llc")
                  : invocation.isLegacy()               ? "legacy"
                                                        : "opt")
              << qt(invocation.program) << qt(plan.toolchain.named)
              << QString::number(plan.patience.value_or(patienceWithTools).count());
  for (const lit::Skip& skip : plan.skips)
    arguments << "skip" << qt(skip.pass) << qt(skip.unit) << QString::number(skip.earlierRuns);
  if (plan.chunk > 0)
    arguments << "chunk" << QString::number(plan.chunk);
  if (plan.loadsPlugin)
    arguments << "plugins";
  if (plan.level)
    arguments << "level" << QString::number(*plan.level);
  if (plan.frontEnd)
    for (const SourceLines& function : plan.frontEnd->origin.sourceLines)
      arguments << "written" << qt(function.function);
  if (plan.lowering != lit::Plan::Lowering::None)
    arguments << (plan.lowering == lit::Plan::Lowering::Try ? "try-lower" : "lower");
  arguments << "target";
  for (const auto& part : {invocation.triple, invocation.cpu, invocation.features})
    arguments << qt(part.value_or(""));
  for (const std::string& word : invocation.arguments())
    arguments << qt(word);
  return arguments;
}

/// Runs in the child, before it becomes the engine.
void limitProcess(const input::Limits& limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const auto set = [](auto resource, rlim_t soft, rlim_t hard) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit = {std::min(soft, limit.rlim_max), std::min(hard, limit.rlim_max)};
    setrlimit(resource, &limit);
  };
  set(RLIMIT_CORE, 0, 0);
  // LLVM's and MLIR's parsers and printers recurse.
  constexpr rlim_t stackPerLevel = 8 << 10;
  set(RLIMIT_STACK, std::clamp<rlim_t>(stackPerLevel * limits.nesting, 8 << 20, 64 << 20),
      RLIM_INFINITY);
#ifndef LANESCOPE_SANITIZED // A sanitizer maps terabytes.
  // The engine takes the reserve as it dies, to send its last steps.
  constexpr rlim_t reserve = 256 << 20;
  const rlim_t memory = static_cast<rlim_t>(limits.memoryMiB) << 20;
  set(RLIMIT_DATA, memory, memory + reserve);
#endif
}

std::string commandFor(const input::Input& input, const lit::Plan& plan) {
  const auto spell = [&](const lit::Invocation& invocation, const std::string& file) {
    const std::string command = invocation.command(file);
    const auto tool = plan.toolchain.find(command.substr(0, command.find(' ')));
    return plan.toolchain.isOwn() || tool.empty()
               ? command
               : sandbox::quote(tool.string()) +
                     command.substr(std::min(command.find(' '), command.size()));
  };
  const lit::Invocation& own = plan.invocation;
  std::string command = spell(own, input.name == "<stdin>" ? "" : input.name.toStdString());
  if (own.tool == lit::Tool::Opt && plan.lowering != lit::Plan::Lowering::None)
    command +=
        " | " + spell({.cpu = own.cpu, .features = own.features, .tool = lit::Tool::Llc}, "");
  return input.isLog ? "" : command;
}

} // namespace

void EngineRun::load(const input::Input& input) {
  try {
    trace_ = std::make_shared<Trace>(
        Store(std::string_view(input.bytes.data(), static_cast<std::size_t>(input.bytes.size()))));
    if (trace_->outcome() == Outcome::Running)
      trace_->append(Batch{.outcome = Outcome::Cancelled});
  } catch (const TraceError& error) {

    trace_->append(Batch{.origin = Origin{input.name.toStdString()},
                         .diagnostics = {{.text = error.what()}},
                         .outcome = Outcome::Failed});
  }
  QTimer::singleShot(0, this, [this] {
    ended_ = true;
    Q_EMIT ended();
  });
}

EngineRun::EngineRun(const input::Input& input, const lit::Plan& plan) : confined_(plan.confined) {
  if (input.isTrace()) {
    load(input);
    return;
  }
  Batch opening{.origin = Origin{input.name.toStdString(), std::string(input.text()),
                                 commandFor(input, plan)}};
  for (const lit::Omission& omission : plan.omissions)
    opening.diagnostics.push_back(
        {Severity::Warning, omission.text, {omission.line, omission.line > 0 ? 1 : 0}});
  if (plan.frontEnd) {
    opening.origin = plan.frontEnd->origin;
    opening.diagnostics = plan.frontEnd->diagnostics;
  }
  trace_->append(opening);
  if (plan.frontEnd && input.bytes.isEmpty()) {
    QTimer::singleShot(0, this, [this] { end(Outcome::Failed, {}); });
    return;
  }

  std::optional<Diagnostic> refusal = refuseNesting(input);
  if (input.isMlir() && !plan.readsDumps() && !QFileInfo::exists(enginePath(lit::Tool::MlirOpt)))
    refusal = {.text = "this Lanescope was built without MLIR. --toolchain can name an mlir-opt"};
  if (refusal) {
    QTimer::singleShot(0, this, [=, this] { end(Outcome::Failed, {*refusal}); });
    return;
  }

  const bool drives = input.isLog || plan.readsDumps(); // The engine then times the tool itself.
  watchdog_.setSingleShot(true);
  watchdog_.setInterval(
      drives ? 24h
             : std::min<std::chrono::seconds>(plan.patience.value_or(patienceWithEngine), 24h));
  watchdog_.start();
  connect(&watchdog_, &QTimer::timeout, this, [this] {
    hung_ = true;
    if (const auto engine = static_cast<pid_t>(process_.processId()); engine > 0)
      ::kill(engine, SIGABRT); // LLVM then prints where it was.
    QTimer::singleShot(1s, &process_, &QProcess::kill);
  });

  // Symbolising a backtrace in libLLVM takes seconds, and adds little to its exported names.
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("LLVM_DISABLE_SYMBOLIZATION", "1");
  process_.setProcessEnvironment(environment);
  process_.setChildProcessModifier([limits = input::limits()] { limitProcess(limits); });
  later_.setSingleShot(true);
  connect(&later_, &QTimer::timeout, this, &EngineRun::receive);

  connect(&process_, &QProcess::readyReadStandardOutput, this, &EngineRun::receive);
  connect(&process_, &QProcess::finished, this, [this] {
    exited_ = true;
    watchdog_.stop();
    receive();
  });
  connect(
      &process_, &QProcess::errorOccurred, this,
      [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
          end(Outcome::Failed,
              {{.text = ("cannot start " + process_.program() + ": " + process_.errorString())
                            .toStdString()}});
      },
      Qt::QueuedConnection);
  process_.start(enginePath(drives ? lit::Tool::Opt : plan.invocation.tool),
                 argumentsFor(input, plan));
  if (process_.state() != QProcess::NotRunning) {
    process_.write(input.bytes);
    process_.closeWriteChannel();
  }
}

EngineRun::~EngineRun() {
  process_.disconnect(this);
  process_.kill();
  process_.waitForFinished();
}

void EngineRun::cancel() {
  cancelled_ = true;
  process_.kill();
}

// The window's thread is never held for long, nor made to wait for a pane that is reading the
// trace.
void EngineRun::receive() {
  constexpr qint64 mostMilliseconds = 5;
  const QByteArray bytes = process_.readAllStandardOutput();
  if (!bytes.isEmpty() && !exited_)
    watchdog_.start();
  received_.append(bytes.data(), static_cast<std::size_t>(bytes.size()));
  if (trace_->isLent())
    return later_.start(2);
  QElapsedTimer clock;
  clock.start();
  std::string_view rest = received_;
  bool drained = !storeFailure_.empty();
  try {
    while (!drained && !clock.hasExpired(mostMilliseconds))
      if (const auto packet = unframe(rest))
        trace_->append(*packet);
      else
        drained = true;
  } catch (const TraceError& error) {
    storeFailure_ = error.what();
    process_.kill();
  }
  const bool grown = rest.size() < received_.size();
  received_.erase(0, received_.size() - rest.size());
  if (!drained)
    later_.start(0);
  else if (exited_ && !ended_)
    return finish(process_.exitCode(), process_.exitStatus());
  if (grown)
    Q_EMIT grew();
}

void EngineRun::finish(int code, QProcess::ExitStatus status) {
  const std::string said = process_.readAllStandardError().toStdString();
  const bool crashed = status == QProcess::CrashExit;
  if (isVerifierFailure(said) && trace_->stepCount() > 1 && !trace_->running() &&
      said.find("after pass") != std::string::npos)
    trace_->append(Batch{.failedStep = trace_->lastStep()});
  if (!storeFailure_.empty())
    end(Outcome::Failed, {{.text = storeFailure_}});
  else if (crashed && cancelled_)
    end(Outcome::Cancelled, {});
  else if (hung_)
    end(Outcome::Failed, {explainHang(*trace_, watchdog_.interval() / 1000, said)});
  else if ((crashed || code != 0) && isOutOfMemory(said))
    end(Outcome::Crashed, {explainOutOfMemory(*trace_, said)});
  else if (!crashed && code == engine::toolCrashed)
    end(Outcome::Crashed, {{.text = said.substr(said.find(' ') + 1), .step = trace_->lastStep()}});
  else if (crashed && !isVerifierFailure(said))
    end(Outcome::Crashed, {explainCrash(*trace_, code, said)});
  else if (code != 0 || (trace_->stepCount() == 0 && !trace_->result()))
    end(Outcome::Failed, explainFailure(*trace_, said, confined_));
  else
    end(Outcome::Finished, {});
}

void EngineRun::end(Outcome outcome, std::vector<Diagnostic> diagnostics) {
  ended_ = true;
  watchdog_.stop();
  std::ranges::move(explain::reviewLaunches(*trace_), std::back_inserter(diagnostics));
  trace_->append(Batch{.diagnostics = std::move(diagnostics), .outcome = outcome});
  Q_EMIT ended();
}

} // namespace lanescope::runner
