#include "core/runner/EngineRun.h"

#include "core/explain/Launches.h"
#include "core/runner/Failure.h"
#include "core/trace/Codec.h"

#include "core/engine/Request.h"
#include <QCoreApplication>
#include <algorithm>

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
    return arguments << "drive" << "log" << "" << "" << "0";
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
  if (plan.lowering != lit::Plan::Lowering::None)
    arguments << (plan.lowering == lit::Plan::Lowering::Try ? "try-lower" : "lower");
  arguments << "target";
  for (const auto& part : {invocation.triple, invocation.cpu, invocation.features})
    arguments << qt(part.value_or(""));
  for (const std::string& word : invocation.arguments())
    arguments << qt(word);
  return arguments;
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
    *trace_ = Trace(
        Store(std::string_view(input.bytes.data(), static_cast<std::size_t>(input.bytes.size()))));
    if (trace_->outcome() == Outcome::Running)
      trace_->append(Batch{.outcome = Outcome::Cancelled});
  } catch (const TraceError& error) {
    *trace_ = {};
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
  trace_->append(opening);

  const bool drives = input.isLog || plan.readsDumps(); // The engine then times the tool itself.
  watchdog_.setSingleShot(true);
  watchdog_.setInterval(
      drives ? 24h
             : std::min<std::chrono::seconds>(plan.patience.value_or(patienceWithEngine), 24h));
  watchdog_.start();
  connect(&watchdog_, &QTimer::timeout, this, [this] {
    hung_ = true;
    process_.terminate();
    QTimer::singleShot(1s, &process_, &QProcess::kill);
  });

  // Symbolising a backtrace in libLLVM takes seconds, and adds little to its exported names.
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("LLVM_DISABLE_SYMBOLIZATION", "1");
  process_.setProcessEnvironment(environment);

  connect(&process_, &QProcess::readyReadStandardOutput, this, &EngineRun::receive);
  connect(&process_, &QProcess::finished, this, &EngineRun::finish);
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

void EngineRun::receive() {
  const QByteArray bytes = process_.readAllStandardOutput();
  if (!storeFailure_.empty())
    return;
  received_.append(bytes.data(), static_cast<std::size_t>(bytes.size()));
  std::string_view rest = received_;
  try {
    while (const auto packet = unframe(rest))
      trace_->append(*packet);
  } catch (const TraceError& error) {
    storeFailure_ = error.what();
    process_.kill();
  }
  if (rest.size() < received_.size()) {
    received_.erase(0, received_.size() - rest.size());
    watchdog_.start();
    Q_EMIT grew();
  }
}

void EngineRun::finish(int code, QProcess::ExitStatus status) {
  receive();
  const std::string said = process_.readAllStandardError().toStdString();
  const bool crashed = status == QProcess::CrashExit;
  if (!storeFailure_.empty())
    end(Outcome::Failed, {{.text = storeFailure_}});
  else if (crashed && cancelled_)
    end(Outcome::Cancelled, {});
  else if (hung_)
    end(Outcome::Failed, {explainHang(*trace_, watchdog_.interval() / 1000)});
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
