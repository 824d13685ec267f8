// The strips under the toolbar: the run's first error, its first warning, what to try when
// there is no pipeline yet, a test that does not pass, and news of the file.
#pragma once

#include "app/Session.h"
#include "views/checks/Inspection.h"
#include "views/common/Banner.h"

namespace lanescope::app {

class Notices : public QWidget {
  Q_OBJECT
public:
  Notices(Session& session, views::Cursor& cursor, views::Inspection& inspection);

  /// A lesson chooses its own pipeline, so none is offered during one.
  void setGuided(bool guided);

Q_SIGNALS:
  void checksRequested();
  void reproducerRequested();

private:
  void update();
  void report(views::Banner& banner, trace::Severity severity);
  void offerPipeline();
  void offerToolchain();
  void tellReading();
  void tellVerdict(const views::Inspection& inspection);

  Session& session_;
  views::Cursor& cursor_;
  views::Banner* error_;
  views::Banner* warning_;
  views::Banner* offer_;
  views::Banner* disk_;
  views::Banner* reading_;
  views::Banner* verdict_;
  std::vector<trace::Diagnostic> diagnostics_;
  std::vector<plan::Request> offered_;
  /// What the reading banner said when the user dismissed it, and what it says now.
  QString dismissed_;
  QString told_;
  bool guided_ = false;
  /// The error on show is not the run's, and stays while the run goes on.
  bool refused_ = false;
  job::Job search_;
};

} // namespace lanescope::app
