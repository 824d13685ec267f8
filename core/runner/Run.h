// From a file and a request to a trace, for the window and the command line alike: prepares the
// input, runs an engine on it, and says in the trace how that ended.
//
//   Run run(file, request);
//   job::listen(&run, &Run::ended, &loop, &QEventLoop::quit);
//
// It never blocks. It and its trace belong to the thread that made it.
#pragma once

#include "core/job/Job.h"
#include "core/runner/EngineRun.h"
#include "core/runner/FactFinder.h"
#include "core/runner/Preparation.h"
#include "core/runner/Stages.h"

namespace lanescope::runner {

/// What a run is given when someone is watching it, and can mend what is wrong.
struct Watching {
  std::vector<plan::Skip> skips;
  /// The run before. If GPU source no longer compiles, its module is shown again.
  std::optional<Preparation> before;
};

class Run : public QObject {
  Q_OBJECT
public:
  /// A watched run goes on to assembly unless told not to, and shows the input alone where its plan
  /// or pipeline is at fault. Another ends there.
  Run(input::Input file, plan::Request request, std::optional<Watching> watching = {});
  explicit Run(Preparation ready);

  bool running() const { return !ended_; }
  /// From began() on.
  const Preparation& ready() const { return ready_; }
  /// Until hasResults(), another may take its place.
  const std::shared_ptr<trace::Trace>& trace() const { return trace_; }
  /// Whether the trace has a step, or has ended without.
  bool hasResults() const { return ended_ || (trace_->stepCount() > 0 && !failure_); }
  /// Once it has ended.
  FactFinder factFinder() const;
  /// The engine's, or 0.
  qint64 processId() const { return engine_ ? engine_->processId() : 0; }
  void cancel();

Q_SIGNALS:
  void began();
  void grew();
  void ended();

private:
  void begin(Preparation ready);
  void record(const plan::Plan& plan);
  /// Returns false if no compiler is left.
  bool startNextStage();
  void finish(Ending ending);

  input::Input file_;
  Preparation ready_;
  bool watched_ = false;
  std::shared_ptr<trace::Trace> trace_ = std::make_shared<trace::Trace>();
  /// Why the pipeline never started, while the input alone is being recorded.
  std::optional<std::vector<trace::Diagnostic>> failure_;
  bool ended_ = false;
  bool cancelled_ = false;
  job::Job preparing_;
  Stages stages_;
  std::unique_ptr<EngineRun> engine_;
};

/// A whole run on this thread, which is not the window's. `withFacts`, another toolchain is asked
/// for those of the last step. Throws work::Stopped.
std::shared_ptr<trace::Trace> recordNow(Preparation ready, const std::stop_token& stop,
                                        bool withFacts = false);

/// Of a saved trace. One that cannot be read has no steps, and a diagnostic.
std::shared_ptr<trace::Trace> loadTrace(const input::Input& file);

} // namespace lanescope::runner
