// The cursor's other half: the simulated runs of this trace, and which launch, wave, moment and
// lane of them the user is at. Panes read it, move it and make requests of it. app::Simulator does
// the work, and puts the results here.
#pragma once

#include "core/launch/Job.h"
#include "core/runs/Profile.h"
#include "core/runs/Verdict.h"
#include "core/runs/WaveHistory.h"

#include <QObject>

namespace lanescope::views {

struct LaunchId {
  bool operator==(const LaunchId&) const = default;

  /// Among the executions, and then among that one's launches.
  std::size_t run = 0;
  std::size_t launch = 0;
};

/// A launch at some step, as it was when it was kept for comparing.
struct KeptLaunch {
  QString title;
  std::shared_ptr<const runs::Profile> profile;
  /// May be null.
  std::shared_ptr<const runs::WaveHistory> history;
};

struct RunsState {
  /// From the first Run until another file is opened.
  bool isInUse = false;
  bool hasHostCode = false;
  std::vector<launch::Form> forms;
  runs::Executions executions;
  std::optional<runs::Verdict> verdict;
  /// The run that the verdict is of.
  std::size_t bisected = 0;
  /// What the program or a bisection is doing; empty when neither runs.
  QString activity;
  /// Why the last run or bisection gave nothing.
  QString failure;

  std::optional<LaunchId> chosen;
  launch::WaveId wave;
  /// The step whose IR stands for the cursor's.
  trace::StepIndex step;
  /// These two are of an earlier choice or step until new ones have come.
  std::shared_ptr<const runs::Profile> profile;
  std::shared_ptr<const runs::WaveHistory> history;
  bool isProfileStale = false;
  bool isHistoryStale = false;
  /// Why there is no history.
  QString obstacle;
  runs::Row row = 0;
  /// The user came here by a whole source line, of which it is the last row.
  bool isAtLine = false;
  unsigned lane = 0;
  std::optional<KeptLaunch> kept;
};

class Runs : public QObject {
  Q_OBJECT

public:
  const RunsState* operator->() const { return &state_; }
  const RunsState& state() const { return state_; }
  /// Null if none is chosen.
  const runs::Launch* launch() const;
  /// Of the chosen launch at the cursor's step; null until that is known.
  const runs::Profile* profile() const {
    return state_.isProfileStale ? nullptr : state_.profile.get();
  }
  /// The source line of the present moment, or 0.
  int line() const { return state_.history ? state_.history->lineAt(state_.row) : 0; }

  /// Tells whoever listens to those signals.
  void change(const std::function<void(RunsState&)>& edit,
              std::initializer_list<void (Runs::*)()> signals);
  void setProfile(std::shared_ptr<const runs::Profile> profile);
  /// Goes to the moment that was asked for, or stays at the like of the present one.
  void setHistory(std::shared_ptr<const runs::WaveHistory> history, const QString& obstacle = {});

  void choose(LaunchId launch);
  void chooseWave(launch::WaveId wave);
  /// The cursor must be at the step at which it was seen.
  void goTo(LaunchId launch, const launch::Sighting& seen);
  void moveTo(runs::Row row, bool isAtLine = false);
  void pickLane(unsigned lane);
  /// By one instruction, or to the end of the next or the last source line.
  void stepBy(int direction, bool byLine);
  /// False if the wave never comes there, from here on or from its start.
  bool runToLine(int line);
  bool runTo(trace::SymbolId function, const explain::ValueRef& instruction);

Q_SIGNALS:
  /// The executions, forms, verdict or activity have changed.
  void listed();
  /// Another launch or wave is wanted.
  void chosen();
  void profiled();
  /// There is another history, or none.
  void waveChanged();
  /// The user has gone to another moment.
  void stepped();
  void lanePicked();

  /// With no kernel, of the whole program.
  void runRequested(const std::optional<lanescope::launch::Request>& kernel,
                    const std::vector<std::string>& programArguments);
  void bisectRequested();
  void stopRequested();
  /// Of a finding that LLVM calls uniform what is not.
  void testRequested(const lanescope::launch::Finding& finding, lanescope::trace::StepIndex step);

private:
  void goToWanted();

  RunsState state_;
  std::optional<launch::Sighting> wanted_;
  /// The launch that the history is of.
  std::optional<LaunchId> shown_;
};

/// At most five characters, such as "12k", "48%" or "4.5"; nothing where the measure does not
/// apply.
QString amountOf(const runs::Profile& profile, const runs::Tally* tally, runs::Measure measure);
/// All that was counted, in a few lines.
QString describe(const runs::Profile& profile, const runs::Tally& tally);
/// To lay under text.
QColor heatColour(double heat);

} // namespace lanescope::views
