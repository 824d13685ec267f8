// One run of the engine: starts it, feeds it the input, grows a trace from what it sends, and says
// in that trace how it ended. Whatever becomes of the engine, the steps so far are kept.
#pragma once

#include "core/input/Input.h"
#include "core/lit/Plan.h"
#include "core/trace/Trace.h"

#include <QProcess>
#include <QTimer>

namespace lanescope::runner {

/// The engines lie beside the running program.
QString enginePath(lit::Tool tool = lit::Tool::Opt);

inline lit::Tool toolFor(const input::Input& input) {
  return input.isMir() ? lit::Tool::Llc : input.isMlir() ? lit::Tool::MlirOpt : lit::Tool::Opt;
}

class EngineRun : public QObject {
  Q_OBJECT
public:
  /// Starts at once; a saved trace is just read. Signals come from the event loop, never from in
  /// here.
  EngineRun(const input::Input& input, const lit::Plan& plan);
  ~EngineRun() override;

  const std::shared_ptr<trace::Trace>& trace() const { return trace_; }
  bool running() const { return !ended_; }
  qint64 processId() const { return process_.processId(); }
  void cancel();

Q_SIGNALS:
  void grew();
  void ended();

private:
  void load(const input::Input& input);
  void receive();
  void finish(int code, QProcess::ExitStatus status);
  void end(trace::Outcome outcome, std::vector<trace::Diagnostic> diagnostics);

  std::shared_ptr<trace::Trace> trace_ = std::make_shared<trace::Trace>();
  QProcess process_;
  std::string received_;
  /// Why the trace could not take what the engine sent.
  std::string storeFailure_;
  QTimer watchdog_;
  QTimer later_;
  bool exited_ = false;
  bool confined_;
  bool hung_ = false;
  bool cancelled_ = false;
  bool ended_ = false;
};

} // namespace lanescope::runner
