#include "core/runner/EngineRun.h"

#include "core/explain/Launches.h"
#include "core/runner/Failure.h"
#include "core/trace/Codec.h"

#include <QCoreApplication>

namespace lanescope::runner {

using namespace trace;

QString enginePath(lit::Tool tool) {
  return QCoreApplication::applicationDirPath() +
         (tool == lit::Tool::Opt ? "/lanescope-engine" : "/lanescope-engine-mlir");
}

EngineRun::EngineRun(const input::Input& input, const lit::Plan& plan) : confined_(plan.confined) {
  const std::string name = input.name.toStdString();
  Batch opening{.origin = Origin{name, std::string(input.text()),
                                 plan.invocation.command(name == "<stdin>" ? "" : name)}};
  for (const lit::Omission& omission : plan.omissions)
    opening.diagnostics.push_back(
        {Severity::Warning, omission.text, {omission.line, omission.line > 0 ? 1 : 0}});
  trace_->append(opening);

  QStringList arguments{plan.confined ? "record-confined" : "record", input.name};
  for (const lit::Skip& skip : plan.skips)
    arguments << "skip" << QString::fromStdString(skip.pass) << QString::fromStdString(skip.unit)
              << QString::number(skip.earlierRuns);
  if (plan.chunk > 0)
    arguments << "chunk" << QString::number(plan.chunk);
  if (plan.lowering != lit::Plan::Lowering::None) {
    arguments << (plan.lowering == lit::Plan::Lowering::Try ? "try-lower" : "lower") << "target";
    for (const auto& part : {plan.invocation.triple, plan.invocation.cpu, plan.invocation.features})
      arguments << QString::fromStdString(part.value_or(""));
  }
  for (const std::string& word : plan.invocation.arguments())
    arguments.append(QString::fromStdString(word));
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
  process_.start(enginePath(plan.invocation.tool), arguments);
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
  else if (crashed && !isVerifierFailure(said))
    end(Outcome::Crashed, {explainCrash(*trace_, code, said)});
  else if (code != 0 || (trace_->stepCount() == 0 && !trace_->result()))
    end(Outcome::Failed, explainFailure(*trace_, said, confined_));
  else
    end(Outcome::Finished, {});
}

void EngineRun::end(Outcome outcome, std::vector<Diagnostic> diagnostics) {
  ended_ = true;
  std::ranges::move(explain::reviewLaunches(*trace_), std::back_inserter(diagnostics));
  trace_->append(Batch{.diagnostics = std::move(diagnostics), .outcome = outcome});
  Q_EMIT ended();
}

} // namespace lanescope::runner
