// The open test's verdict, and which of its RUN lines and checks the user is looking at. The panes
// about tests share it as the others share the cursor.
#pragma once

#include "core/checks/Findings.h"
#include "core/checks/Realignment.h"
#include "core/explain/Prose.h"
#include "core/lit/Test.h"
#include "core/trace/Trace.h"

#include <QColor>
#include <QObject>

namespace lanescope::views {

struct Report {
  explicit Report(lit::TestResult judged = {});
  /// In one line: what the first line that does not pass found.
  QString summary() const;

  lit::TestResult result;
  /// For each RUN line, those of all its FileChecks.
  std::vector<std::vector<checks::Finding>> findings;
  /// For each RUN line, and each of its FileChecks.
  std::vector<std::vector<std::vector<checks::LineChange>>> changes;
};

class Inspection : public QObject {
  Q_OBJECT

public:
  using Locate = std::function<explain::Link(const trace::Trace&)>;

  /// Null unless the file is a test that has been run.
  const Report* report() const { return report_.get(); }
  /// Null without a report.
  const lit::LineResult* run() const;
  /// From 0.
  std::size_t runIndex() const { return run_; }
  /// The line of the selected check, or 0.
  int checkLine() const { return checkLine_; }

  /// Keeps the selection if there was a report before. Otherwise it goes to the first failure.
  void setReport(std::shared_ptr<const Report> report);
  /// With no line, the run's first failed check.
  void select(std::size_t run, int checkLine = 0);

  bool trusted = false;

Q_SIGNALS:
  void reported();
  void selected();
  /// Asks that the RUN line, from 0, be recorded, and that the cursor go where `locate` says. With
  /// an attribute, Why is to explain that.
  void placeRequested(std::size_t run, const Locate& locate, const std::string& attribute);
  void trustRequested();
  void updateRequested();
  void acceptanceRequested(const std::vector<lanescope::checks::LineChange>& changes);
  void simulationRequested();
  void settingsRequested();

private:
  std::shared_ptr<const Report> report_;
  std::size_t run_ = 0;
  int checkLine_ = 0;
};

QColor colourOf(lit::TestVerdict verdict);

} // namespace lanescope::views
