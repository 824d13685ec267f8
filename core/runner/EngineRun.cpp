#include "core/runner/EngineRun.h"

#include "core/job/Slots.h"
#include "core/protocol/Protocol.h"
#include "core/runner/Failure.h"
#include "core/trace/Codec.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <algorithm>
#include <csignal>

namespace lanescope::runner {

using namespace trace;

QString enginePath(plan::Tool tool) {
  return QCoreApplication::applicationDirPath() +
         (tool == plan::Tool::MlirOpt ? "/lanescope-engine-mlir" : "/lanescope-engine");
}

namespace {

using namespace std::chrono_literals;

/// A tool dumps after each pass, so its silence says more than our engine's.
constexpr auto patienceWithTools = 30s;
constexpr auto patienceWithEngine = 300s;

protocol::Source sourceOf(const input::Input& input, const plan::Plan& plan) {
  using enum protocol::Source;
  if (input.isLog)
    return Log;
  if (!plan.shown.empty())
    return Files;
  if (!plan.readsDumps())
    return Engine;
  if (plan.invocation.tool == plan::Tool::Llc)
    return input.isMir() ? LlcOnMir : Llc;
  if (plan.invocation.tool == plan::Tool::MlirOpt)
    return MlirOpt;
  return plan.invocation.isLegacy() ? LegacyOpt : Opt;
}

protocol::Task taskFor(const input::Input& input, const plan::Plan& plan,
                       std::optional<Handover> handover) {
  const plan::Invocation& invocation = plan.invocation;
  protocol::Task task{.inputName = input.name.toStdString(),
                      .source = sourceOf(input, plan),
                      .triple = invocation.triple.value_or(""),
                      .confined = plan.confined};
  if (input.isAsOnDisk() && task.source != protocol::Source::Engine) {
    const bool byName =
        plan.toolchain.canConfine(plan.toolchain.find(std::string(nameOf(invocation.tool)))) &&
        !input.name.startsWith('-') && !input.name.startsWith('@');
    task.file = (byName ? input.name : input.path).toStdString();
  }
  if (input.isLog)
    return task;
  task.flags = invocation.arguments();
  task.cpu = plan::backEndOf(plan).cpu.value_or("");
  task.features = plan::backEndOf(plan).features.value_or("");
  task.handover = std::move(handover);
  task.shown = plan.shown;
  task.skips = plan.skips;
  task.chunk = plan.chunk;
  task.lowering = plan.lowering;
  task.level = static_cast<unsigned>(plan::backEndLevelOf(plan));
  if (plan.frontEnd)
    for (const SourceLines& function : plan.frontEnd->origin.sourceLines)
      task.written.push_back(function.function);
  task.plugins = plan.loadsPlugin;
  task.program = invocation.program;
  task.toolchain = plan.toolchain.named;
  task.patienceSeconds = static_cast<int>(plan.patience.value_or(patienceWithTools).count());
  return task;
}

/// Runs in the child, before it becomes the engine.
void limitProcess(const plan::Limits& limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0); // Ctrl+C at a terminal reaches only us, and is a cancel, not the engine's death.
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

} // namespace

EngineRun::EngineRun(const input::Input& input, const plan::Plan& plan,
                     std::shared_ptr<Trace> trace, std::optional<Handover> handover)
    : trace_(std::move(trace)), limits_(plan.limits), confined_(plan.confined) {
  std::optional<Diagnostic> refusal = refuseNesting(input, limits_);
  if (input.isMlir() && !plan.readsDumps() && !QFileInfo::exists(enginePath(plan::Tool::MlirOpt)))
    refusal = {.text = "this Lanescope was built without MLIR. --toolchain can name an mlir-opt"};
  if (refusal) {
    QTimer::singleShot(0, this, job::guarded([=, this] { end({Outcome::Failed, {*refusal}}); }));
    return;
  }

  const bool drives = input.isLog || plan.readsDumps();
  // The engine times another toolchain's tool itself.
  const bool timed = !drives || (plan.toolchain.isOwn() && plan.invocation.tool == plan::Tool::Llc);
  watchdog_.setSingleShot(true);
  watchdog_.setInterval(
      !timed ? 24h
             : std::min<std::chrono::seconds>(plan.patience.value_or(patienceWithEngine), 24h));
  watchdog_.start();
  job::listen(&watchdog_, &QTimer::timeout, this, [this] {
    hung_ = true;
    if (const auto engine = static_cast<pid_t>(process_.processId()); engine > 0)
      ::kill(engine, SIGABRT); // LLVM then prints where it was.
    QTimer::singleShot(500ms, &process_, &QProcess::kill);
  });

  // Symbolising a backtrace in libLLVM takes seconds, and adds little to its exported names.
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("LLVM_DISABLE_SYMBOLIZATION", "1");
  process_.setProcessEnvironment(environment);
  process_.setChildProcessModifier([limits = limits_] { limitProcess(limits); });
  later_.setSingleShot(true);
  job::listen(&later_, &QTimer::timeout, this, &EngineRun::receive);

  job::listen(&process_, &QProcess::readyReadStandardOutput, this, &EngineRun::receive);
  job::listen(&process_, &QProcess::finished, this, [this] {
    exited_ = true;
    watchdog_.stop();
    receive();
  });
  job::listen(
      &process_, &QProcess::errorOccurred, this,
      [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
          end({Outcome::Failed,
               {{.text = ("cannot start " + process_.program() + ": " + process_.errorString())
                             .toStdString()}}});
      },
      Qt::QueuedConnection);
  process_.start(enginePath(drives ? plan::Tool::Opt : plan.invocation.tool),
                 {protocol::serveWord});
  if (process_.state() != QProcess::NotRunning) {
    process_.write(QByteArray::fromStdString(
        protocol::encode(protocol::Question{taskFor(input, plan, std::move(handover))})));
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

// The window's thread is never held for long.
void EngineRun::receive() {
  constexpr qint64 mostMilliseconds = 5;
  const QByteArray bytes = process_.readAllStandardOutput();
  if (!bytes.isEmpty() && !exited_)
    watchdog_.start();
  received_.append(bytes.data(), static_cast<std::size_t>(bytes.size()));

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
    return end(explainExit());
  if (grown)
    Q_EMIT grew();
}

Ending EngineRun::explainExit() {
  const std::string said = process_.readAllStandardError().toStdString();
  const int code = process_.exitCode();
  const bool crashed = process_.exitStatus() == QProcess::CrashExit;
  if (blamesLastPass(said) && trace_->stepCount() > 1 && !trace_->running())
    trace_->append(Batch{.failedStep = trace_->lastStep()});
  if (!storeFailure_.empty())
    return {Outcome::Failed, {{.text = storeFailure_}}};
  // Ctrl+C at a terminal reaches the engine too, and may get there first.
  if (crashed && (cancelled_ || code == SIGINT || code == SIGTERM))
    return {Outcome::Cancelled, {}};
  if (hung_)
    return {Outcome::Failed, {explainHang(*trace_, watchdog_.interval() / 1000, said)}};
  if ((crashed || code != 0) && isOutOfMemory(said))
    return {Outcome::Crashed, {explainOutOfMemory(*trace_, said, limits_)}};
  if (!crashed && code == protocol::toolCrashed)
    return {Outcome::Crashed,
            {{.text = said.substr(said.find(' ') + 1), .step = trace_->lastStep()}}};
  if (crashed && !isVerifierFailure(said))
    return {Outcome::Crashed, {explainCrash(*trace_, code, said)}};
  if (code != 0 || (trace_->stepCount() == 0 && !trace_->result()))
    return {Outcome::Failed, explainFailure(*trace_, said, confined_)};
  return {Outcome::Finished, {}};
}

void EngineRun::end(const Ending& ending) {
  ended_ = true;
  watchdog_.stop();
  Q_EMIT ended(ending);
}

} // namespace lanescope::runner
