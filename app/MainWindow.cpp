#include "app/MainWindow.h"

#include "app/ExportActions.h"
#include "app/FolderTests.h"
#include "app/LimitsDialog.h"
#include "app/Notices.h"
#include "app/SavedPreferences.h"
#include "app/Settings.h"
#include "app/ShortcutSheet.h"
#include "app/SimulateMenu.h"
#include "app/Trust.h"
#include "core/job/Slots.h"
#include "views/common/Text.h"

#include <QClipboard>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QToolBar>
#include <QToolButton>

namespace lanescope::app {
namespace {

using namespace views;

constexpr auto geometryKey = "layout/window";

QString droppedFile(const QDropEvent& event) {
  const QList<QUrl> urls = event.mimeData()->urls();
  return urls.isEmpty() ? QString() : urls.first().toLocalFile();
}

} // namespace

MainWindow::MainWindow(Appearance& appearance)
    : preferences_(savedPreferences()), transport_(new Transport(cursor_, this)),
      runBar_(new RunBar(preferences_)), welcome_(new WelcomePage),
      workspace_(
          new Workspace(cursor_, session_.document(), inspector_.inspection(), preferences_)),
      status_(new RunStatus(session_)), pages_(new QStackedWidget), toolBar_(addToolBar("Run")),
      files_(new FileActions(session_, *menuBar()->addMenu("&File"), *this)) {
  session_.setLimits(savedLimits());
  setWindowTitle("Lanescope");
  setWindowIcon(QIcon(":/icons/lanescope.svg"));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  setStatusBar(status_);

  pages_->addWidget(welcome_);
  pages_->addWidget(workspace_);
  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins({});
  column->setSpacing(0);
  auto* notices = new Notices(session_, cursor_, inspector_.inspection());
  job::listen(notices, &Notices::checksRequested, workspace_, &Workspace::showChecks);
  job::listen(notices, &Notices::reproducerRequested, files_, &FileActions::saveReproducer);
  job::listen(&workspace_->lesson(), &Pane::appliesChanged, notices, [=, this] {
    notices->setGuided(workspace_->lesson().applies());
    transport_->setNamesPass(workspace_->isStaged());
  });
  column->addWidget(notices);
  column->addWidget(pages_, 1);

  toolBar_->setMovable(false);
  toolBar_->setIconSize({18, 18});
  toolBar_->addAction(files_->openAction());
  toolBar_->addSeparator();
  toolBar_->addActions(transport_->actions());
  toolBar_->addWidget(transport_->label());
  toolBar_->addSeparator();
  runBarAction_ = toolBar_->addWidget(runBar_);
  for (QAction* action : toolBar_->actions())
    toolBar_->widgetForAction(action)->setAccessibleName(action->iconText());
  toolBar_->hide();
  status_->hide();
  addEditMenu();
  addRunMenu();
  addSimulateMenu();
  addTestMenu();
  viewActions_ = new ViewActions(cursor_, *workspace_, appearance, *this);
  connectView();
  addHelpMenu();
  connectSession();
  new ExportActions(session_, cursor_, workspace_->lesson(), files_->exportMenu(), *this);
  guide_ = new Guide(session_, *simulator_, cursor_, *workspace_);
  job::listen(files_, &FileActions::lessonOpened, guide_, &Guide::open);
  job::listen(&workspace_->lesson(), &LessonPane::lessonRequested, files_,
              qOverload<const QString&>(&FileActions::open));
  addActions(menuBar()->actions()); // Their keys then work while the menu bar is hidden.

  jobs_ = findChildren<job::Job*>();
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
  delete guide_;
  delete simulator_;
  delete centralWidget();
  delete status_;
  delete transport_;
}

void MainWindow::connectSession() {
  job::listen(welcome_, &WelcomePage::browseRequested, files_, &FileActions::browse);
  job::listen(welcome_, &WelcomePage::fileChosen, files_,
              qOverload<const QString&>(&FileActions::open));
  welcome_->addAction("Paste", QKeySequence::Paste, this, job::guarded([this] {
                        files_->openText(QGuiApplication::clipboard()->text());
                      }));
  job::listen(&session_.document(), &Document::edited, this, &MainWindow::updateTitle);
  job::listen(&session_.document(), &Document::savedChanged, this, &MainWindow::updateTitle);
  job::listen(runBar_, &RunBar::requested, this, [this](const plan::Request& request) {
    const bool samePipeline = request.runLine == session_.request().runLine &&
                              request.stage == session_.request().stage &&
                              request.chunk == session_.request().chunk &&
                              request.overrides.passes == session_.request().overrides.passes;
    samePipeline ? session_.rerun(request) : session_.restart(request);
    workspace_->focusOnResults();
  });
  job::listen(&workspace_->graph(), &CallGraphPane::targetRequested, this,
              [this](const explain::TargetChoice& target) {
                plan::Request request = session_.request();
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
  job::listen(&workspace_->compare(), &ComparePane::baselineRequested, files_, [this] {
    if (auto baseline = files_->openBaseline())
      cursor_.setBaseline(std::move(baseline));
  });
  job::listen(&session_, &Session::opened, this, &MainWindow::showOpenedFile);
  job::listen(&session_, &Session::started, this, [this] {
    runBar_->present(session_.runLines(), session_.request(), session_.plan());
  });
  job::listen(&cursor_, &Cursor::replaced, this, [this] {
    const trace::Trace& trace = cursor_.trace();
    if (workspace_->isEditing())
      showingFailure_ = false; // The caret is the user's, and the banner says what is wrong.
    runBar_->setChunks(trace.chunks());
    runBar_->setCompiler(oneLine(trace.compiler()));
    runBar_->setRecorded(session_.input().isRecord(), session_.input().isLog);
    if (cursor_.hasStep()) {
      runBar_->setModuleTriple(qt(trace.module(trace::ModuleId(0)).triple));
      if (std::exchange(isNewFile_, false))
        suitFile();
      if (std::exchange(showingFailure_, false) && !workspace_->isStaged())
        workspace_->reveal(workspace_->ir());
    } else if (!trace.diagnostics().empty() && !workspace_->isEditing()) {
      showingFailure_ = true;
      workspace_->showFirstDiagnostic();
    }
  });
}

void MainWindow::addTestMenu() {
  auto* actions = new TestActions(session_, cursor_, inspector_.inspection(), *files_,
                                  *menuBar()->addMenu("&Test"), *this);
  auto* folder = new FolderTests(session_, inspector_.inspection(), *files_, *actions,
                                 workspace_->tests(), *this);
  job::listen(folder, &FolderTests::started, this, [this] {
    pages_->setCurrentWidget(workspace_);
    workspace_->useLayout(Layout::Test);
    workspace_->reveal(workspace_->tests());
  });
  job::listen(&inspector_, &Inspector::openedFailing, this, [this] {
    if (workspace_->tests().isVisible() || workspace_->lesson().applies())
      return;
    isNewFile_ = false;
    workspace_->useLayout(Layout::Test);
    workspace_->showChecks();
  });
}

void MainWindow::updateTitle() {
  setWindowTitle(QFileInfo(session_.input().name).fileName() + "[*] — Lanescope");
  setWindowModified(session_.document().modified());
}

void MainWindow::colourBy(const Colouring& colouring) {
  cursor_.setColouring(colouring);
  isColouringAsked_ = true;
}

void MainWindow::showOpenedFile() {
  isNewFile_ = true;
  workspace_->graph().setOffersTargets(!session_.input().isRecord());
  updateTitle();
  pages_->setCurrentWidget(workspace_);
  toolBar_->show();
  status_->setVisible(!viewActions_->isPresenting());
  if (workspace_->tests().isVisible())
    return; // The user is going through a folder.
  workspace_->useLayout(session_.input().isGpuSource() ||
                                workspace_->layoutInUse() == Layout::Kernel
                            ? Layout::Kernel
                            : Layout::Attributes);
  workspace_->revealFronts();
  workspace_->focusOnResults();
}

void MainWindow::suitFile() {
  const Colouring divergence{Colouring::Kind::Divergence, {}};
  const bool hasClusters = cursor_.computed().hasClusterDims();
  if (!std::exchange(isColouringAsked_, false) &&
      cursor_.colouring() == (hasClusters ? divergence : Colouring()))
    cursor_.setColouring(hasClusters ? Colouring() : divergence);
  if (workspace_->tests().isVisible() || workspace_->lesson().applies() ||
      cursor_.runs()->isInUse || workspace_->isEditing())
    return;
  const auto bodies = std::ranges::count_if(
      cursor_.computed().graph().functions(),
      [](const explain::FunctionFacts& function) { return !function.version->declaration; });
  const bool isKernel = cursor_.trace().origin().gpuSource || (bodies == 1 && !cursor_.isMlir());
  const bool asksOfGraph =
      !hasClusters && cursor_.colouring().kind == Colouring::Kind::Attribute && bodies > 1;
  workspace_->useLayout(isKernel && !asksOfGraph ? Layout::Kernel : Layout::Attributes);
  workspace_->revealFronts();
  workspace_->focusOnResults();
}

bool MainWindow::settled() const {
  return session_.settled() && guide_->settled() && simulator_->settled() &&
         session_.hasAllFacts() && !cursor_.remarks().busy() && inspector_.settled() &&
         workspace_->settled() && std::ranges::none_of(jobs_, &job::Job::busy) &&
         std::ranges::none_of(findChildren<Saving*>(Qt::FindDirectChildrenOnly), &Saving::busy);
}

void MainWindow::addEditMenu() {
  QMenu* menu = menuBar()->addMenu("&Edit");
  const QUndoStack& stack = session_.document().undoStack();
  for (const auto& [action, keys] : {std::pair(stack.createUndoAction(menu), QKeySequence::Undo),
                                     {stack.createRedoAction(menu), QKeySequence::Redo}}) {
    action->setShortcuts(keys);
    menu->addAction(action);
  }
  menu->addSeparator();
  menu->addAction("Switch All Steps &On", &session_.document(),
                  job::guarded(&session_.document(), &Document::switchAllStepsOn));
}

void MainWindow::addRunMenu() {
  QMenu* menu = menuBar()->addMenu("&Run");
  menu->addActions(transport_->actions());
  menu->addSeparator();
  menu->addAction("Edit &Pipeline", QKeySequence("Ctrl+L"), runBar_,
                  job::guarded(runBar_, &RunBar::focusPipeline));
  menu->addAction("Copy &Command", status_, job::guarded(status_, &RunStatus::copyCommand));
  menu->addAction("C&ancel Run", QKeySequence("Ctrl+."), &session_,
                  job::guarded(&session_, &Session::cancel));
  menu->addSeparator();
  QAction* verify = menu->addAction("&Verify After Each Step", this, job::guarded([this](bool on) {
                                      plan::Request request = session_.request();
                                      request.verifiesEach = on;
                                      if (session_.run())
                                        session_.rerun(request);
                                    }));
  verify->setObjectName("Verify each");
  verify->setCheckable(true);
  job::listen(&session_, &Session::started, verify,
              [=, this] { verify->setChecked(session_.request().verifiesEach); });
  menu->addAction("&Limits…", this, job::guarded([this] {
                    plan::Request request = session_.request();
                    if (!editLimits(*this, session_.limits()))
                      return;
                    session_.setLimits(savedLimits());
                    if (!session_.run())
                      return;
                    request.patience = savedPatience();
                    session_.rerun(request);
                  }));
  menu->addAction("Test &Settings…", &inspector_.inspection(),
                  job::guarded(&inspector_.inspection(), &Inspection::settingsRequested));
  menu->addAction("&Forget Trusted Folders", this, forgetTrustedFolders);
}

void MainWindow::addSimulateMenu() {
  QAction* run = fillSimulateMenu(*menuBar()->addMenu("&Simulate"), session_, *simulator_, cursor_,
                                  *workspace_, *files_);
  toolBar_->insertAction(toolBar_->actions().at(1), run);
  auto* button = qobject_cast<QToolButton*>(toolBar_->widgetForAction(run));
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setAccessibleName("Run");
}

void MainWindow::connectView() {
  job::listen(viewActions_, &ViewActions::presentingChanged, this, &MainWindow::setPresenting);
  job::listen(viewActions_, &ViewActions::clicked, this, [this](int direction) {
    if (workspace_->lanes().isVisible())
      cursor_.runs().stepBy(direction, workspace_->lanes().isByLine());
    else
      transport_->goToChange(direction);
  });
  job::listen(viewActions_, &ViewActions::layoutChosen, this, [this](Layout layout) {
    if (toolBar_->isHidden())
      return;
    if (layout == Layout::Lanes)
      simulator_->prepare(false);
    workspace_->useLayout(layout);
    workspace_->revealFronts();
    if (plan::Request request = session_.request();
        layout == Layout::BackEnd && !cursor_.reachesAssembly() && !session_.input().isRecord()) {
      request.lower = true;
      session_.rerun(request);
    }
  });
  // Its panes come only with the assembly.
  job::listen(
      workspace_->named("Assembly"), &Pane::appliesChanged, this,
      [this] {
        if (workspace_->layoutInUse() == Layout::BackEnd && !workspace_->isEditing())
          workspace_->revealFronts();
      },
      Qt::QueuedConnection);
}

void MainWindow::setPresenting(bool presenting) {
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
  menuBar()->setVisible(!presenting);
  status_->setVisible(!presenting && !toolBar_->isHidden());
  runBarAction_->setVisible(!presenting);
  transport_->setNamesPass(presenting || workspace_->lesson().applies());
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu("&Help");
  menu->addAction("&Keyboard Shortcuts", QKeySequence("F1"), this,
                  job::guarded([this] { showShortcutSheet(*this, workspace_->paneActions()); }));
  menu->addAction("&About Lanescope", this, job::guarded([this] {
                    QMessageBox::about(this, "About Lanescope",
                                       "Lanescope " + QCoreApplication::applicationVersion() +
                                           "\nA debugger for GPU kernels and their "
                                           "compiler.\n\nApache-2.0 with LLVM exception");
                  }));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!files_->mayLeave())
    return event->ignore();
  viewActions_->stopPresenting();
  changeSettings([this](QSettings& settings) {
    settings.setValue(geometryKey, saveGeometry());
    workspace_->save(settings);
  });
  QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedFile(*event).isEmpty() || (event->mimeData()->hasText() && !event->source()))
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  const QString file = droppedFile(*event);
  file.isEmpty() ? files_->openText(event->mimeData()->text()) : files_->open(file);
}

} // namespace lanescope::app
