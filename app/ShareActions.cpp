#include "app/ShareActions.h"

#include "app/Ask.h"
#include "core/explain/WhyValue.h"
#include "core/lit/Shell.h"
#include "core/text/Names.h"
#include "views/callgraph/GraphExport.h"
#include "views/cfg/CfgScene.h"
#include "views/ir/IrExport.h"
#include "views/share/CostTable.h"
#include "views/share/Report.h"
#include "views/shared/Pane.h"
#include "views/shared/Text.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>
#include <QProgressDialog>

namespace lanescope::app {

using namespace views;

namespace {

Picture pictureOf(QWidget& widget) {
  return {widget.size(), [&widget](QPainter& painter) { widget.render(&painter); }};
}

} // namespace

ShareActions::ShareActions(Session& session, Cursor& cursor, QMenu& menu, QWidget& window)
    : QObject(&window), session_(session), cursor_(cursor), window_(window) {
  const QStringList pictures{"svg", "png", "pdf"};
  const auto graph = [this](auto picture, auto dot) {
    return [=, this](const QString& path) {
      return path.endsWith(".dot") ? save(QByteArray::fromStdString(dot(cursor_)), path)
                                   : save(picture(cursor_), path);
    };
  };
  add(menu, "&Report of the Run…", "report", {"html"},
      [this](const QString& path) { return writeReport(path); });
  add(menu, "Call &Graph…", "calls", pictures + QStringList{"dot"},
      graph(graphPicture, graphAsDot));
  add(menu, "&CFG…", "cfg", pictures + QStringList{"dot"}, graph(cfgPicture, cfgAsDot));
  add(menu, "&IR…", "ir", pictures,
      [this](const QString& path) { return save(irPicture(cursor_), path); });
  add(menu, "Cost &Table…", "costs", {"csv"},
      [this](const QString& path) { return save(costsAsCsv(cursor_), path); });
  add(menu, "This &Pane…", "pane", pictures,
      [this](const QString& path) { return save(focusedPane(), path); });
  add(menu, "Whole &Window…", "window", pictures,
      [this](const QString& path) { return save(pictureOf(window_), path); });
  menu.addSeparator();
  menu.addAction("Copy Command That &Opens This View", QKeySequence("Ctrl+Shift+K"), this, [this] {
    if (session_.input().path.isEmpty() || session_.document().modified())
      Q_EMIT session_.refused("Save the file first: a command can open only what is on disk");
    else
      QGuiApplication::clipboard()->setText(reopeningCommand());
  });
  const auto enable = [this, &menu] {
    for (QAction* action : menu.actions())
      action->setEnabled(cursor_.hasStep());
  };
  enable();
  connect(&cursor, &Cursor::replaced, this, enable);
}

void ShareActions::add(QMenu& menu, const QString& title, const QString& name,
                       const QStringList& suffixes,
                       const std::function<QString(const QString&)>& write) {
  menu.addAction(title, this,
                 [=, this] {
                   QStringList filters;
                   for (const QString& suffix : suffixes)
                     filters << suffix.toUpper() + " (*." + suffix + ')';
                   QString filter = filters.first();
                   QString path = QFileDialog::getSaveFileName(
                       &window_, "Export",
                       QFileInfo(session_.input().fileName()).completeBaseName() + '-' + name +
                           '.' + suffixes.first(),
                       filters.join(";;"), &filter);
                   if (path.isEmpty())
                     return;
                   if (!suffixes.contains(QFileInfo(path).suffix())) {
                     path += '.' + suffixes.value(filters.indexOf(filter), suffixes.first());
                     // The dialog has looked only for the name as it was typed.
                     if (QFileInfo::exists(path) &&
                         ask(window_, QFileInfo(path).fileName() + " exists. Replace it?",
                             QMessageBox::Yes | QMessageBox::No) != QMessageBox::Yes)
                       return;
                   }
                   try {
                     if (const QString failure = write(path); !failure.isEmpty())
                       Q_EMIT session_.refused(failure);
                   } catch (const std::runtime_error& error) {
                     Q_EMIT session_.refused(QString("Cannot export: ") + error.what());
                   }
                 })
      ->setObjectName("Export " + name);
}

QString ShareActions::writeReport(const QString& path) const {
  if (!session_.settled())
    return "The run has not ended yet";
  QProgressDialog progress("Writing the report…", "Cancel", 0,
                           static_cast<int>(cursor_.trace().stepCount()), &window_);
  progress.setWindowModality(Qt::WindowModal);
  progress.setMinimumDuration(500);
  while (session_.isLearning() && !progress.wasCanceled())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  const QByteArray page = reportAsHtml(cursor_, [&](trace::StepIndex step) {
    progress.setValue(static_cast<int>(step.value));
    return !progress.wasCanceled();
  });
  return progress.wasCanceled() ? QString() : save(page, path);
}

Picture ShareActions::focusedPane() const {
  QWidget* widget = window_.focusWidget();
  while (widget && !qobject_cast<Pane*>(widget))
    widget = widget->parentWidget();
  if (!widget)
    throw std::runtime_error("click in a pane first");
  return pictureOf(*widget);
}

QString ShareActions::reopeningCommand() const {
  const lit::Request& request = session_.request();
  const lit::Plan& plan = session_.plan();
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
  add("--stage", std::to_string(request.stage), request.stage > 1);
  add("--chunk", std::to_string(request.chunk), request.chunk > 0);
  const lit::Invocation& chosen = request.overrides;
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
