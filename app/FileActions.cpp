#include "app/FileActions.h"

#include "app/Ask.h"
#include "app/Folders.h"
#include "app/Saving.h"
#include "app/Settings.h"
#include "core/input/Folder.h"
#include "core/job/Slots.h"
#include "core/lesson/Lesson.h"
#include "core/runner/Reproducer.h"
#include "views/common/Icons.h"
#include "views/common/Text.h"
#include "views/welcome/WelcomePage.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QInputDialog>
#include <QProgressDialog>

namespace lanescope::app {
namespace {

constexpr qsizetype mostRecentFiles = 10;
constexpr auto recentKey = "files/recent";

} // namespace

QStringList recentFiles() {
  return QSettings().value(recentKey).toStringList();
}

FileActions::FileActions(Session& session, QMenu& menu, QWidget& window)
    : QObject(&window), session_(session), window_(window),
      open_(menu.addAction(views::icon("open"), "&Open…", QKeySequence::Open, this,
                           job::guarded(this, &FileActions::browse))) {
  auto* kernels = new QMenu("&New Kernel", &menu);
  menu.insertMenu(open_, kernels);
  for (const auto& [title, file] :
       {std::pair("&HIP", "kernel.hip"), {"&CUDA", "kernel.cu"}, {"&OpenCL C", "kernel.cl"}})
    kernels
        ->addAction(title, this,
                    job::guarded([this, name = file] { open(QString(":/templates/") + name); }))
        ->setObjectName(file);
  menu.addAction(
      "Open &Folder…", QKeySequence("Ctrl+Shift+O"), this, job::guarded([this] {
        if (const QString folder = QFileDialog::getExistingDirectory(
                &window_, "Open a folder of tests, or of saved stages", this->folder().path());
            !folder.isEmpty())
          open(folder);
      }));
  menu.addAction("Open from &Clipboard", QKeySequence("Ctrl+Shift+V"), this,
                 job::guarded([this] { openText(QGuiApplication::clipboard()->text()); }));
  QMenu* recent = menu.addMenu("Open &Recent");
  job::listen(&menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& file : recentFiles())
      recent->addAction(views::asMenuText(file), this, job::guarded([this, file] { open(file); }));
    recent->setEnabled(!recent->isEmpty());
  });
  QMenu* samples = menu.addMenu("&Examples");
  for (const views::Example& example : views::examples())
    samples->addAction(example.title, this, job::guarded([this, example] { open(example.file); }));
  QMenu* lessons = menu.addMenu("Less&ons");
  for (const views::Course& course : views::courses()) {
    QMenu* series = lessons->addMenu(course.title);
    for (const views::Example& lesson : course.lessons)
      series->addAction(lesson.title, this, job::guarded([this, lesson] { open(lesson.file); }));
  }
  menu.addAction("Re&load", QKeySequence("Ctrl+R"), &session,
                 job::guarded(&session, &Session::reload));
  menu.addSeparator();
  const QList<QAction*> saving{
      menu.addAction("&Save", QKeySequence::Save, this, job::guarded([this] { save(false); })),
      menu.addAction("Save &As…", QKeySequence("Ctrl+Shift+S"), this,
                     job::guarded([this] { save(true); }))};
  const auto enable = [this, saving] {
    for (QAction* action : saving)
      action->setEnabled(!session_.input().name.isEmpty() &&
                         session_.document().readOnlyReason().isEmpty());
  };
  enable();
  job::listen(&session.document(), &views::Document::replaced, this, enable);
  menu.addAction("Save &Trace…", this, job::guarded(this, &FileActions::saveTrace))
      ->setObjectName("Save Trace");
  export_ = menu.addMenu("E&xport");
  menu.addSeparator();
  menu.addAction("&Quit", QKeySequence("Ctrl+Q"), &window, &QWidget::close);
  job::listen(&session, &Session::opened, this, &FileActions::remember);
}

void FileActions::saveReproducer() {
  if (!runner::canReproduce(*session_.run()->trace()))
    return;
  saveTest(runner::makeReproducer(*session_.run()->trace()));
}

void FileActions::saveTest(const runner::TestFile& test) {
  const QString path = QFileDialog::getSaveFileName(
      &window_, "Save the test",
      folder().filePath(QFileInfo(session_.input().fileName()).completeBaseName() + "-reproducer" +
                        views::qt(test.suffix)));
  if (const QString failure = path.isEmpty() ? "" : trySave(path, test.text); !failure.isEmpty())
    ask(window_, failure, QMessageBox::Ok);
}

void FileActions::saveTrace() {
  if (!session_.settled() || session_.run()->trace()->stepCount() == 0) {
    ask(window_, "There is no finished run to save.", QMessageBox::Ok);
    return;
  }
  QFileDialog dialog(&window_, "Save the trace", folder().path(), "Traces (*.lanescope)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("lanescope");
  dialog.selectFile(QFileInfo(session_.input().fileName()).completeBaseName() + ".lanescope");
  if (dialog.exec() != QDialog::Accepted)
    return;
  const QString path = dialog.selectedFiles().first();
  // A trace must open without its toolchain, so it is saved with all its facts.
  QProgressDialog waiting("Asking the toolchain for the remaining facts…", "Save Without Them", 0,
                          0, &window_);
  waiting.setWindowModality(Qt::WindowModal);
  waiting.setValue(0);
  const std::shared_ptr<const trace::Trace> trace = session_.run()->trace();
  while (session_.isFetchingFacts() && !waiting.wasCanceled())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  waiting.reset();
  if (const QString failure = trySave(path, runs::savedWith(session_.executions(), *trace));
      !failure.isEmpty())
    ask(window_, failure, QMessageBox::Ok);
}

std::shared_ptr<const trace::Trace> FileActions::openBaseline() {
  const QString path = QFileDialog::getOpenFileName(&window_, "Open a baseline", folder().path(),
                                                    "Traces (*.lanescope)");
  if (path.isEmpty())
    return nullptr;
  const auto read = input::read(path, session_.limits());
  const auto* file = std::get_if<input::Input>(&read);
  const auto baseline = file && file->isTrace() ? runner::loadTrace(*file) : nullptr;
  if (baseline && baseline->stepCount() > 0)
    return baseline;
  ask(window_,
      !file ? std::get<input::ReadError>(read).message
      : baseline && !baseline->diagnostics().empty()
          ? views::qt(baseline->diagnostics().front().text)
          : "That is not a saved trace. File > Save Trace makes one.",
      QMessageBox::Ok);
  return nullptr;
}

void FileActions::remember() {
  const QString& path = session_.input().path;
  QStringList recent = recentFiles();
  recent.removeAll(path);
  if (!path.isEmpty())
    saveSetting(recentKey, QStringList{path} + recent.mid(0, mostRecentFiles - 1));
}

QDir FileActions::folder() const {
  return folderNear(QStringList{session_.input().path} + recentFiles());
}

void FileActions::browse() {
  const QString file = QFileDialog::getOpenFileName(
      &window_, "Open", folder().path(),
      "All files (*);;Modules and traces (*.ll *.bc *.mlir *.mlirbc *.mir *.hip *.cu *.cl "
      "*.llir *.ptx *.amdgcn *.s *.lanescope);;Lessons (*.md)");
  if (!file.isEmpty())
    open(file);
}

void FileActions::open(const QString& file) {
  // Trust and a pipeline were for the file before. The tools are the user's choice for all.
  open(file, {.toolchain = session_.request().toolchain, .patience = session_.request().patience});
}

void FileActions::open(const QString& file, const plan::Request& request, const Position& position,
                       const QString& part) {
  if (QFileInfo(file).isDir() && !input::holdsStages(file))
    Q_EMIT folderOpened(file, request);
  else if (!mayLeave())
    return;
  else if (lesson::isLesson(file))
    Q_EMIT lessonOpened(file, request.trusted);
  else
    openOneOf(input::readAll(file, session_.limits()), request, position, part);
}

void FileActions::openText(const QString& text) {
  if (text.trimmed().isEmpty())
    Q_EMIT session_.refused("There is no text to open");
  else if (mayLeave())
    openOneOf(input::decode({.name = "<pasted>", .bytes = text.toUtf8()}),
              {.toolchain = session_.request().toolchain}, {}, {});
}

void FileActions::openOneOf(Parts parts, const plan::Request& request, const Position& position,
                            QString part) {
  if (const auto* all = std::get_if<std::vector<input::Input>>(&parts);
      all && all->size() > 1 && part.isEmpty()) {
    QStringList titles;
    std::ranges::transform(*all, std::back_inserter(titles), input::titleOf);
    bool chosen = false;
    part = QInputDialog::getItem(&window_, "Open", "This holds several files. Which one?", titles,
                                 0, false, &chosen)
               .section(':', 0, 0);
    if (!chosen)
      return;
  }
  auto one = input::choose(std::move(parts), part);
  if (const auto* error = std::get_if<input::ReadError>(&one))
    Q_EMIT session_.refused(error->message);
  else
    session_.open(std::get<input::Input>(std::move(one)), request, position);
}

bool FileActions::mayLeave() {
  if (!session_.document().modified())
    return true;
  const int answer =
      ask(window_, QFileInfo(session_.input().name).fileName() + " has edits that are not saved.",
          QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

bool FileActions::save(bool askForName) {
  SourceFile& file = session_.file();
  QString path = file.onDisk().path;
  if (askForName || !file.hasTextFile()) {
    const QFileInfo name(file.onDisk().fileName());
    path = QFileDialog::getSaveFileName(
        &window_, "Save as",
        folder().filePath(file.onDisk().isBitcode()
                              ? name.completeBaseName() + (file.onDisk().isMlir() ? ".mlir" : ".ll")
                              : name.fileName()));
  } else {
    file.reload();
    if (file.disk() == SourceFile::Disk::Changed &&
        ask(window_, "The file has changed on disk since you began to edit. Save over it?",
            QMessageBox::Save | QMessageBox::Cancel) != QMessageBox::Save)
      return false;
  }
  if (path.isEmpty())
    return false;
  if (const QString failure = file.save(path); !failure.isEmpty()) {
    ask(window_, failure, QMessageBox::Ok);
    return false;
  }
  remember();
  return true;
}

} // namespace lanescope::app
