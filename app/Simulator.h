// Does the simulated runs that the window asks for, and runs the chosen launch again whenever the
// cursor comes to other IR.
#pragma once

#include "app/Session.h"
#include "core/runner/Replaying.h"

namespace lanescope::app {

class Simulator : public QObject {
  Q_OBJECT

public:
  Simulator(Session& session, views::Cursor& cursor, QObject* parent);

  /// Brings the panes, and says readyToRun() once the trace has ended and its forms are known.
  void prepare(bool thenRun);
  /// Lists a run that has ended, and chooses its most telling launch.
  void adopt(runs::Execution execution);
  /// From prepare(true) until that run has ended.
  bool isRunning() const { return wantsRun_ || !runs_->activity.isEmpty(); }
  bool settled() const { return !wantsForms_ && !replaySoon_.isActive(); }

Q_SIGNALS:
  void readyToRun();

private:
  /// What work on another thread needs in order to simulate.
  struct Scene {
    runner::ReplayStep at(const std::stop_token& stop) const {
      return {*trace, step, request, stop};
    }

    std::shared_ptr<const trace::Trace> trace;
    trace::StepIndex step;
    plan::Request request;
  };

  Scene sceneAt(trace::StepIndex step) const {
    return {cursor_.sharedTrace(), step, session_.request()};
  }
  void setActivity(const QString& activity, const QString& failure = {});
  void forget(bool isAnotherFile);
  void followSession();
  void findForms();
  void run(const std::optional<launch::Request>& kernel,
           const std::vector<std::string>& programArguments);
  void show(std::size_t run, runs::Execution execution);
  void chooseInLastRun();
  void bisect();
  void followCursor();
  void replay();

  Session& session_;
  views::Cursor& cursor_;
  views::Runs& runs_;
  /// The program, or a bisection.
  job::Job* running_ = new job::Job(this);
  job::Job* forms_ = new job::Job(this);
  job::Job* history_ = new job::Job(this);
  job::Job* profile_ = new job::Job(this);
  QTimer replaySoon_;
  /// The trace that the runs are of, and whether those that it keeps have been read.
  std::weak_ptr<const trace::Trace> trace_;
  bool hasReadKept_ = false;
  bool wantsForms_ = false;
  bool wantsRun_ = false;
  /// Which of a program's launches the user chose last.
  std::optional<std::size_t> favourite_;
  /// The launch that the selection has gone to.
  std::optional<views::LaunchId> followed_;
};

} // namespace lanescope::app
