#include "app/ExportActions.h"

#include "app/Ask.h"
#include "app/Exports.h"
#include "app/FileActions.h"
#include "app/Folders.h"
#include "core/explain/WhyValue.h"
#include "core/job/Slots.h"
#include "core/sandbox/Child.h"
#include "core/sandbox/Scratch.h"
#include "core/sandbox/Shell.h"
#include "core/text/Names.h"
#include "core/work/Stop.h"
#include "views/common/Pane.h"
#include "views/common/Picture.h"
#include "views/common/Text.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>

namespace lanescope::app {

using namespace views;

namespace {

/// A widget can be painted only on the window's thread, but that is quick.
Saving::Make pictureOf(QWidget& widget, const QString& format) {
  return
      [bytes = encode(cropped({widget.size(), [&](QPainter& painter) { widget.render(&painter); }}),
                      format)](const auto&) { return bytes; };
}

} // namespace

ExportActions::ExportActions(Session& session, Cursor& cursor, const LessonPane& lesson,
                             QMenu& menu, QWidget& window)
    : QObject(&window), session_(session), cursor_(cursor), window_(window) {
  for (const auto& [title, name, subject] :
       {std::tuple("&Report of the Run…", "report", Subject::Report),
        {"Call &Graph…", "calls", Subject::CallGraph},
        {"&CFG…", "cfg", Subject::Cfg},
        {"&IR…", "ir", Subject::Ir},
        {"Cost &Table…", "costs", Subject::Costs},
        {"&Lanes…", "lanes", Subject::Lanes},
        {"Lanes by I&nstruction…", "lanes-ir", Subject::LanesOfIr},
        {"&Memory Access…", "memory", Subject::Memory}})
    add(menu, title, name, formatsOf(subject), [this, subject](const QString& format) {
      if (subject == Subject::Report && !session_.settled())
        throw std::runtime_error("the run has not ended yet");
      return [=, twin = cursor_.twin()](const auto& progress) {
        return exported(*twin(), subject, format, progress);
      };
    });
  add(menu, "This &Pane…", "pane", pictureFormats(),
      [this](const QString& format) { return pictureOf(focusedPane(), format); });
  add(menu, "Whole &Window…", "window", pictureFormats(),
      [this](const QString& format) { return pictureOf(window_, format); });
  add(menu, "Lesson's &Handout…", "handout", {"html"}, [this, &lesson](const QString&) {
    if (const auto& whole = lesson.lesson())
      return handoutOf(*whole);
    throw std::runtime_error("open a lesson first");
  });
  menu.addSeparator();
  menu.addAction("Copy Command That &Opens This View", QKeySequence("Ctrl+Shift+K"), this,
                 job::guarded([this] {
                   if (session_.input().path.isEmpty() || session_.document().modified())
                     Q_EMIT session_.refused(
                         "Save the file first: a command can open only what is on disk");
                   else
                     QGuiApplication::clipboard()->setText(reopeningCommand());
                 }));
  const auto enable = [this, &menu, &lesson] {
    for (QAction* action : menu.actions())
      action->setEnabled(action->objectName() == "Export handout" ? lesson.applies()
                                                                  : cursor_.hasStep());
  };
  job::listen(&lesson, &Pane::appliesChanged, this, enable);
  enable();
  job::listen(&cursor, &Cursor::replaced, this, enable);
}

void ExportActions::add(QMenu& menu, const QString& title, const QString& name,
                        const QStringList& formats,
                        const std::function<Saving::Make(const QString&)>& prepare) {
  const auto act = [=, this] {
    const QString path = askForPath(name, formats);
    if (path.isEmpty())
      return;
    const QString format = QFileInfo(path).suffix();
    // A report is of every step, so it waits for the facts of all.
    const auto isReady = [=, this] { return format != "html" || !session_.isFetchingFacts(); };
    try {
      Saving::Make make = prepare(format);
      job::listen(new Saving(window_, path, std::move(make), isReady), &Saving::failed, &session_,
                  &Session::refused);
    } catch (const std::runtime_error& error) {
      Q_EMIT session_.refused(QString("Cannot export: ") + error.what());
    }
  };
  menu.addAction(title, this, job::guarded(act))->setObjectName("Export " + name);
}

QString ExportActions::askForPath(const QString& name, const QStringList& formats) const {
  QStringList filters;
  for (const QString& format : formats)
    filters << format.toUpper() + " (*." + format + ')';
  QString filter = filters.first();
  QString path = QFileDialog::getSaveFileName(
      &window_, "Export",
      folderNear(QStringList{session_.input().path} + recentFiles())
          .filePath(QFileInfo(session_.input().fileName()).completeBaseName() + '-' + name + '.' +
                    formats.first()),
      filters.join(";;"), &filter);
  if (path.isEmpty() || formats.contains(QFileInfo(path).suffix()))
    return path;
  path += '.' + formats.value(filters.indexOf(filter), formats.first());
  // The dialog has looked only for the name as it was typed.
  const bool keep =
      QFileInfo::exists(path) && ask(window_, QFileInfo(path).fileName() + " exists. Replace it?",
                                     QMessageBox::Yes | QMessageBox::No) != QMessageBox::Yes;
  return keep ? QString() : path;
}

// Another process goes through the lesson, so that this window stays as the reader has it.
Saving::Make ExportActions::handoutOf(const lesson::Lesson& lesson) const {
  if (!lesson.isBuiltIn() && lesson.runsProgram() &&
      ask(window_, "For its pictures, the lesson's program has to run. Run it?",
          QMessageBox::Yes | QMessageBox::No) != QMessageBox::Yes)
    throw std::runtime_error("the program was not run");
  return [file = QFileInfo(lesson.file).absoluteFilePath().toStdString()](const auto&) {
    const sandbox::Scratch scratch;
    QFile made(scratch.path() / "handout.html");
    const sandbox::Captured result =
        sandbox::capture({.words = {sandbox::ownFolder() / "lanescope", "lesson", file, "--trust",
                                    "-o", made.fileName().toStdString()}},
                         {}, std::chrono::minutes(30), work::stopToken());
    work::checkStop();
    if (!made.open(QIODevice::ReadOnly))
      throw std::runtime_error(result.errors.empty() ? result.exit.describe() : result.errors);
    return made.readAll();
  };
}

QWidget& ExportActions::focusedPane() const {
  QWidget* widget = window_.focusWidget();
  while (widget && !qobject_cast<Pane*>(widget))
    widget = widget->parentWidget();
  if (!widget)
    throw std::runtime_error("click in a pane first");
  return *widget;
}

QString ExportActions::reopeningCommand() const {
  const plan::Request& request = session_.request();
  const plan::Plan& plan = session_.plan();
  std::vector<std::string> words{"lanescope", session_.input().path.toStdString()};
  const auto add = [&](const std::string& option, const std::string& value, bool wanted) {
    if (wanted && !value.empty())
      words.push_back(option + '=' + value);
    else if (wanted)
      words.insert(words.end(), {option, value});
  };
  add("--part", std::to_string(session_.input().part), session_.input().part > 1);
  add("--run", plan.runLine == 0 ? "none" : std::to_string(plan.runLine),
      !session_.runLines().empty());
  add("--stage", std::to_string(request.stage), request.stage > 0);
  add("--chunk", std::to_string(request.chunk), request.chunk > 0);
  const plan::Invocation& chosen = request.overrides;
  for (const auto& [option, value] : {std::pair("--passes", chosen.passes),
                                      {"--mtriple", chosen.triple},
                                      {"--mcpu", chosen.cpu},
                                      {"--mattr", chosen.features}})
    add(option, value.value_or(""), value.has_value());
  add("--toolchain", request.toolchain.named.string(), !request.toolchain.isOwn());
  if (request.lower.value_or(false))
    words.emplace_back("--lower");
  if (request.verifiesEach)
    words.emplace_back("--verify-each");
  add("--step", std::to_string(cursor_.step().value), true);
  add("--function", text::Names(cursor_.trace(), cursor_.step()).of(cursor_.function()),
      cursor_.function().valid());
  const std::string value =
      explain::nameOfValue(cursor_.trace(), cursor_.step(), cursor_.function(), cursor_.value());
  add("--value", value, !value.empty());
  add("--attribute", cursor_.colouring().attribute,
      !cursor_.colouring().attribute.empty() && !cursor_.colouring().isClusterDims());
  if (!chosen.flags.empty())
    words.emplace_back("--");
  words.insert(words.end(), chosen.flags.begin(), chosen.flags.end());
  return qt(sandbox::Command{.words = words}.spelling());
}

} // namespace lanescope::app
