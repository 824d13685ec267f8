// Runs the open file as a test whenever it, or how it is to be run, changes; and takes the session
// to the places that the panes about tests ask for.
#pragma once

#include "app/Session.h"
#include "views/checks/Inspection.h"

namespace lanescope::app {

class Inspector : public QObject {
  Q_OBJECT

public:
  Inspector(Session& session, views::Cursor& cursor, QWidget& window);

  views::Inspection& inspection() { return inspection_; }
  bool settled() const { return !job_.busy() && !arrival_; }

Q_SIGNALS:
  /// A test that was opened at no place in particular has failed a check.
  void openedFailing();

private:
  void judge();
  /// The simulator runs the test's own code, so only a click does that, and only once.
  void runTest(bool simulates);
  void visit(std::size_t run, const views::Inspection::Locate& locate,
             const std::string& attribute);
  void trust();
  void goToFirstFailure();

  Session& session_;
  views::Cursor& cursor_;
  QWidget& window_;
  views::Inspection inspection_;
  /// The session's revision that the report is of.
  unsigned judged_ = 0;
  /// The user has named no place in the file, and has not moved yet.
  bool isFresh_ = false;
  /// What to do once the session has recorded the RUN line.
  std::function<void()> arrival_;
  job::Job job_;
};

} // namespace lanescope::app
