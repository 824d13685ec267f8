#include "app/MainWindow.h"

#include "app/Notices.h"
#include "views/shared/Icons.h"
#include "views/shared/Text.h"

#include <QActionGroup>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QToolBar>

namespace lanescope::app {
namespace {

using namespace views;

constexpr qsizetype mostRecentFiles = 10;
constexpr auto recentKey = "files/recent";
constexpr auto geometryKey = "layout/window";
constexpr auto appearanceKey = "view/appearance";
constexpr auto demangleKey = "view/demangle";
/// In the order of Appearance::Mode.
constexpr std::array appearanceNames{"System", "Light", "Dark"};

QStringList recentFiles() {
  return QSettings().value(recentKey).toStringList();
}

QString droppedFile(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  return urls.isEmpty() ? QString() : urls.first().toLocalFile();
}

} // namespace

Appearance::Mode savedAppearance() {
  const auto* found =
      std::ranges::find(appearanceNames, QSettings().value(appearanceKey).toString());
  return static_cast<Appearance::Mode>(
      found == appearanceNames.end() ? 0 : found - appearanceNames.begin());
}

MainWindow::MainWindow(Appearance& appearance)
    : appearance_(appearance), transport_(new Transport(cursor_, this)), runBar_(new RunBar),
      welcome_(new WelcomePage), workspace_(new Workspace(cursor_)),
      status_(new RunStatus(session_)), pages_(new QStackedWidget), toolBar_(addToolBar("Run")) {
  setWindowTitle("Lanescope");
  setWindowIcon(QIcon(":/icons/lanescope.svg"));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  setStatusBar(status_);

  auto* notices = new Notices(session_, cursor_);
  connect(notices, &Notices::detailsRequested, this,
          [this] { workspace_->reveal(workspace_->diagnostics()); });
  pages_->addWidget(welcome_);
  pages_->addWidget(workspace_);
  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(notices);
  column->addWidget(pages_, 1);

  toolBar_->setMovable(false);
  toolBar_->setIconSize({18, 18});
  addFileMenu();
  toolBar_->addSeparator();
  toolBar_->addActions(transport_->actions());
  toolBar_->addWidget(transport_->label());
  toolBar_->addSeparator();
  toolBar_->addWidget(runBar_);
  toolBar_->hide();
  status_->hide();
  addRunMenu();
  addViewMenu();
  addHelpMenu();
  connectSession();

  const QSettings settings;
  welcome_->setRecentFiles(recentFiles());
  const QSize roomy(1480, 920);
  resize(roomy.boundedTo(screen()->availableSize() * 0.9));
  if (!restoreGeometry(settings.value(geometryKey).toByteArray()) && size() != roomy)
    setWindowState(Qt::WindowMaximized);
  workspace_->restore(settings);
}

// The widgets refer to the cursor and the session, so they go first.
MainWindow::~MainWindow() {
  delete centralWidget();
  delete status_;
  delete transport_;
}

void MainWindow::connectSession() {
  connect(welcome_, &WelcomePage::browseRequested, this, &MainWindow::browse);
  connect(welcome_, &WelcomePage::fileChosen, this,
          [this](const QString& file) { session_.open(file); });
  connect(runBar_, &RunBar::requested, this, [this](const lit::Request& request) {
    const bool samePipeline = request.runLine == session_.request().runLine &&
                              request.overrides.passes == session_.request().overrides.passes;
    samePipeline ? session_.rerun(request) : session_.run(request);
    workspace_->graph().setFocus(); // So that the keys step, and do not type.
  });
  connect(&workspace_->graph(), &CallGraphPane::targetRequested, this,
          [this](const explain::TargetChoice& target) {
            lit::Request request = session_.request();
            if (!target.triple.empty())
              request.overrides.triple = target.triple;
            if (!target.cpu.empty())
              request.overrides.cpu = target.cpu;
            if (const auto& features = session_.plan().invocation.features;
                !target.features.empty())
              request.overrides.features =
                  features ? *features + ',' + target.features : target.features;
            session_.rerun(request);
          });
  connect(&session_, &Session::opened, this, &MainWindow::showOpenedFile);
  connect(&session_, &Session::started, this,
          [this] { runBar_->present(session_.runLines(), session_.request(), session_.plan()); });
  connect(&cursor_, &Cursor::replaced, this, [this] {
    const trace::Trace& trace = cursor_.trace();
    if (cursor_.hasStep()) {
      runBar_->setModuleTriple(qt(trace.module(trace.step(cursor_.step()).module).triple));
      if (std::exchange(showingFailure_, false))
        workspace_->reveal(workspace_->ir());
    } else if (!trace.diagnostics().empty()) {
      showingFailure_ = true;
      workspace_->showFirstDiagnostic();
    }
  });
}

void MainWindow::showOpenedFile() {
  const input::Input& input = session_.input();
  setWindowTitle(QFileInfo(input.name).fileName() + " — Lanescope");
  pages_->setCurrentWidget(workspace_);
  toolBar_->show();
  status_->show();
  workspace_->reveal(workspace_->ir());
  workspace_->graph().setFocus();
  if (input.path.isEmpty())
    return;
  QStringList recent = recentFiles();
  recent.removeAll(input.path);
  recent.prepend(input.path);
  QSettings().setValue(recentKey, recent.mid(0, mostRecentFiles));
}

bool MainWindow::settled() const {
  return session_.settled() && workspace_->graph().settled();
}

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu("&File");
  toolBar_->addAction(
      menu->addAction(icon("open"), "&Open…", QKeySequence::Open, this, &MainWindow::browse));
  QMenu* recent = menu->addMenu("Open &Recent");
  recent->setObjectName("Recent");
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& file : recentFiles())
      recent->addAction(asMenuText(file), this, [this, file] { session_.open(file); });
    recent->setEnabled(!recent->isEmpty());
  });
  QMenu* samples = menu->addMenu("&Examples");
  for (const Example& example : examples())
    samples->addAction(example.title, this, [this, example] { session_.open(example.file); });
  menu->addAction("Re&load", QKeySequence("F5"), &session_, &Session::reload);
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addRunMenu() {
  QMenu* menu = menuBar()->addMenu("&Run");
  menu->addActions(transport_->actions());
  menu->addSeparator();
  menu->addAction("Edit &Pipeline", QKeySequence("Ctrl+L"), runBar_, &RunBar::focusPipeline);
  menu->addAction("Copy opt &Command", status_, &RunStatus::copyCommand);
  menu->addAction("C&ancel Run", QKeySequence("Ctrl+."), &session_, &Session::cancel);
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu("&View");
  for (int number = 1; Pane* pane : workspace_->panes())
    menu->addAction(pane->objectName(), QKeySequence(QString("Ctrl+%1").arg(number++)), this,
                    [this, pane] {
                      workspace_->reveal(*pane);
                      pane->setFocus();
                    });
  menu->addSeparator();
  menu->addAction("&Find in IR", QKeySequence::Find, this, [this] {
    workspace_->reveal(workspace_->ir());
    workspace_->ir().focusSearch();
  });
  menu->addAction("Find F&unction", QKeySequence("Ctrl+K"), this,
                  [this] { workspace_->graph().focusSearch(); });
  menu->addSeparator();

  QAction* demangle = menu->addAction("&Demangle Names", this, [this](bool on) {
    QSettings().setValue(demangleKey, on);
    cursor_.setDemangles(on);
  });
  demangle->setObjectName("Demangle");
  demangle->setCheckable(true);
  demangle->setChecked(QSettings().value(demangleKey, true).toBool());
  cursor_.setDemangles(demangle->isChecked());

  QMenu* themes = menu->addMenu("&Theme");
  auto* group = new QActionGroup(this);
  for (const char* name : appearanceNames) {
    const auto mode = static_cast<Appearance::Mode>(group->actions().size());
    QAction* action = group->addAction(themes->addAction(name, this, [this, name, mode] {
      QSettings().setValue(appearanceKey, name);
      appearance_.setMode(mode);
    }));
    action->setObjectName(name);
    action->setCheckable(true);
    action->setChecked(mode == appearance_.mode());
  }
  menu->addAction("&Reset Layout", this, [this] { workspace_->resetLayout(); });
}

void MainWindow::addHelpMenu() {
  menuBar()->addMenu("&Help")->addAction("&About Lanescope", this, [this] {
    QMessageBox::about(
        this, "About Lanescope",
        "Lanescope " + QCoreApplication::applicationVersion() +
            "\nA debugger for GPU compiler pipelines.\n\nApache-2.0 with LLVM exception");
  });
}

void MainWindow::browse() {
  const QString file =
      QFileDialog::getOpenFileName(this, "Open a module", QFileInfo(recentFiles().value(0)).path(),
                                   "LLVM IR (*.ll *.bc);;All files (*)");
  if (!file.isEmpty())
    session_.open(file);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings settings;
  settings.setValue(geometryKey, saveGeometry());
  if (workspace_->isVisible())
    workspace_->save(settings);
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFile(*event).isEmpty())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  session_.open(droppedFile(*event));
}

} // namespace lanescope::app
