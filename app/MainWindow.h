// Puts the session, the cursor and the panes together under a menu bar and a toolbar.
#pragma once

#include "app/FileActions.h"
#include "app/Guide.h"
#include "app/Inspector.h"
#include "app/RunStatus.h"
#include "app/Simulator.h"
#include "app/ViewActions.h"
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
  /// For the file that is opened next, in place of the colouring that would suit it.
  void colourBy(const views::Colouring& colouring);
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
  void addTestMenu();
  void connectView();
  void addHelpMenu();
  void setPresenting(bool presenting);
  void connectSession();
  void updateTitle();
  void showOpenedFile();
  /// Chooses the colouring and the layout that suit what the file has turned out to hold.
  void suitFile();

  views::Preferences preferences_;
  views::Cursor cursor_;
  Session session_{cursor_};
  Inspector inspector_{session_, cursor_, *this};
  /// Before the panes, so that it is the first to hear of the cursor.
  Simulator* simulator_ = new Simulator(session_, cursor_, this);
  views::Transport* transport_;
  views::RunBar* runBar_;
  views::WelcomePage* welcome_;
  Workspace* workspace_;
  RunStatus* status_;
  QStackedWidget* pages_;
  QToolBar* toolBar_;
  FileActions* files_;
  ViewActions* viewActions_ = nullptr;
  Guide* guide_ = nullptr;
  /// Those of the panes.
  QList<job::Job*> jobs_;
  /// The last run had no module to show, so the source was put in front.
  bool showingFailure_ = false;
  /// Nothing of the file that was opened last has been shown yet.
  bool isNewFile_ = false;
  bool isColouringAsked_ = false;
  QAction* runBarAction_ = nullptr;
};

} // namespace lanescope::app
