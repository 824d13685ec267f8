// Runs the tests of an opened folder in the Tests pane, and opens or mends those that the user
// picks.
#pragma once

#include "app/FileActions.h"
#include "app/TestActions.h"
#include "views/checks/TestsPane.h"

namespace lanescope::app {

class FolderTests : public QObject {
  Q_OBJECT

public:
  FolderTests(Session& session, views::Inspection& inspection, FileActions& files,
              TestActions& actions, views::TestsPane& pane, QWidget& window);

Q_SIGNALS:
  void started();

private:
  void run(const QString& folder);
  void updateChecks(const QStringList& failing);
  void runTrusted();

  Session& session_;
  TestActions& actions_;
  views::TestsPane& pane_;
  QWidget& window_;
  /// How the folder's tests are run.
  plan::Request request_;
};

} // namespace lanescope::app
