// One engine process: starts it, feeds it the input, and grows a trace from what it sends. Whatever
// becomes of the engine, the steps so far are kept.
#pragma once

#include "core/input/Input.h"
#include "core/plan/Plan.h"
#include "core/trace/Handover.h"
#include "core/trace/Trace.h"

#include <QProcess>
#include <QTimer>

namespace lanescope::runner {

/// The engines lie beside the running program.
QString enginePath(plan::Tool tool = plan::Tool::Opt);

struct Ending {
  trace::Outcome outcome;
  std::vector<trace::Diagnostic> diagnostics;
};

class EngineRun : public QObject {
  Q_OBJECT
public:
  /// Starts at once. Signals come from the event loop, never from in here.
  EngineRun(const input::Input& input, const plan::Plan& plan, std::shared_ptr<trace::Trace> trace,
            std::optional<trace::Handover> handover = {});
  ~EngineRun() override;

  qint64 processId() const { return process_.processId(); }
  void cancel();

Q_SIGNALS:
  void grew();
  /// The trace is left open, for the caller to end.
  void ended(const Ending& ending);

private:
  void receive();
  Ending explainExit();
  void end(const Ending& ending);

  std::shared_ptr<trace::Trace> trace_;
  QProcess process_;
  std::string received_;
  /// Why the trace could not take what the engine sent.
  std::string storeFailure_;
  QTimer watchdog_;
  QTimer later_;
  plan::Limits limits_;
  bool exited_ = false;
  bool confined_;
  bool hung_ = false;
  bool cancelled_ = false;
  bool ended_ = false;
};

} // namespace lanescope::runner
