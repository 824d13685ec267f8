// The Test menu: what mends the open test, and what makes a new one of the run.
#pragma once

#include "app/FileActions.h"
#include "app/ReduceDialog.h"
#include "views/checks/Inspection.h"

namespace lanescope::app {

class TestActions : public QObject {
  Q_OBJECT

public:
  TestActions(Session& session, views::Cursor& cursor, views::Inspection& inspection,
              FileActions& files, QMenu& menu, QWidget& window);

  /// Those that the user takes are saved. `request` must be trusted.
  void updateFiles(const QStringList& paths, const plan::Request& request);

Q_SIGNALS:
  void filesUpdated();

private:
  void updateChecks();
  void accept(const std::vector<checks::LineChange>& changes);
  /// The likeliest first.
  std::vector<Reducible> reducibles() const;
  void reduce();
  void exportStep();

  Session& session_;
  views::Cursor& cursor_;
  views::Inspection& inspection_;
  FileActions& files_;
  QWidget& window_;
  job::Job* exporting_ = new job::Job(this);
};

} // namespace lanescope::app
