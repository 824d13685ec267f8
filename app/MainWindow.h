// Puts the session, the cursor and the panes together under a menu bar and a toolbar.
#pragma once

#include "app/FileActions.h"
#include "app/Inspector.h"
#include "app/RunStatus.h"
#include "app/Simulator.h"
#include "app/TestActions.h"
#include "app/Workspace.h"
#include "views/common/Appearance.h"
#include "views/runbar/RunBar.h"
#include "views/steps/Transport.h"
#include "views/welcome/WelcomePage.h"

#include <QMainWindow>
#include <QStackedWidget>

namespace lanescope::app {

class MainWindow : public QMainWindow {
public:
  explicit MainWindow(views::Appearance& appearance);
  ~MainWindow() override;

  Session& session() { return session_; }
  FileActions& files() { return *files_; }
  views::Cursor& cursor() { return cursor_; }
  Workspace& workspace() { return *workspace_; }
  Simulator& simulator() { return *simulator_; }
  /// Whether the run has ended and all that it gave is on show.
  bool settled() const;

protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

private:
  void addEditMenu();
  void addRunMenu();
  void addSimulateMenu();
  void addViewMenu();
  void addHelpMenu();
  void setPresenting(bool presenting);
  void connectSession();
  void connectTests();
  void runFolder(const QString& folder);
  void updateTitle();
  void showOpenedFile();

  views::Appearance& appearance_;
  views::Preferences preferences_;
  views::Cursor cursor_;
  Session session_{cursor_};
  Inspector inspector_{session_, cursor_, *this};
  /// Before the panes, so that it is the first to hear of the cursor.
  Simulator* simulator_ = new Simulator(session_, cursor_, this);
  /// How the open folder's tests are run.
  plan::Request folderRequest_;
  views::Transport* transport_;
  views::RunBar* runBar_;
  views::WelcomePage* welcome_;
  Workspace* workspace_;
  RunStatus* status_;
  QStackedWidget* pages_;
  QToolBar* toolBar_;
  FileActions* files_;
  TestActions* testActions_ = nullptr;
  /// Those of the panes.
  QList<job::Job*> jobs_;
  /// The last run had no module to show, so the source was put in front.
  bool showingFailure_ = false;
  bool presenting_ = false;
  bool plainKernel_ = false;
  QAction* runBarAction_ = nullptr;
};

/// The theme that the user chose last time.
views::Appearance::Mode savedAppearance();

} // namespace lanescope::app
