#include "app/MainWindow.h"
#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "core/runner/Preparation.h"
#include "views/callgraph/GraphExport.h"
#include "views/cfg/CfgScene.h"
#include "views/ir/IrExport.h"
#include "views/launch/LaunchLook.h"
#include "views/share/CostTable.h"
#include "views/share/Report.h"

#include <QTemporaryDir>

namespace lanescope::app {
namespace {

using namespace views;
using View = Options::View;

void check(const QString& failure) {
  if (!failure.isEmpty())
    throw CommandError(ExitStatus::Failed, failure.toStdString());
}

ExitStatus renderWindow(const Options& options, Appearance& appearance) {
  MainWindow window(appearance);
  window.setWindowState(Qt::WindowNoState);
  window.resize(options.windowSize.first, options.windowSize.second);
  window.show();
  if (!options.attribute.empty())
    window.cursor().setColouring({.attribute = options.attribute});
  const input::Input file = readInput(options);
  if (const auto error = runner::prepare(file, options.request).error)
    throw CommandError(error->wrongUsage ? ExitStatus::WrongUsage : ExitStatus::Failed,
                       error->message);
  window.session().open(file, options.request, options.position);
  const auto settle = [&] {
    while (!window.settled())
      QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
  };
  settle();
  for (const std::string& name : options.panes) {
    auto* pane = window.findChild<Pane*>(QString::fromStdString(name));
    if (!pane || !pane->applies())
      throw CommandError(ExitStatus::WrongUsage, "this file has no pane '" + name + '\'');
    window.findChild<Workspace*>("columns")->reveal(*pane);
  }
  settle();
  const Recording recording =
      conclude(window.session().engineRun()->trace(), options.position, true);
  check(save({window.size(), [&](QPainter& painter) { painter.drawPixmap(0, 0, window.grab()); }},
             QString::fromStdString(options.output)));
  return recording.status();
}

} // namespace

ExitStatus runRender(const Options& options) {
  const QString output = QString::fromStdString(options.output);
  const bool dot = output.endsWith(".dot", Qt::CaseInsensitive) &&
                   (options.view == View::CallGraph || options.view == View::Cfg);
  const QString own = options.view == View::Costs    ? ".csv"
                      : options.view == View::Report ? ".html"
                                                     : "";
  if (!output.endsWith(own, Qt::CaseInsensitive))
    throw CommandError(ExitStatus::WrongUsage,
                       "for this view, -o takes a " + own.toStdString() + " file");
  if (!dot && own.isEmpty() && !canSave(output))
    throw CommandError(ExitStatus::WrongUsage,
                       "-o takes a .svg, .png or .pdf file, or .dot for a graph");

  // A picture does not depend on the user's settings, and leaves them alone.
  const QTemporaryDir noSettings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, noSettings.path());
  qunsetenv("DBUS_SESSION_BUS_ADDRESS");
  Appearance appearance(options.dark ? Appearance::Mode::Dark : Appearance::Mode::Light);
  if (options.view == View::Window)
    return renderWindow(options, appearance);

  const Recording recording = record(options);
  if (!recording.step.valid())
    return recording.status();
  Cursor cursor;
  cursor.setTrace(recording.trace, recording.step);
  if (recording.function.valid())
    cursor.select(recording.function);
  if (!options.attribute.empty())
    cursor.setColouring({.attribute = options.attribute});
  if (options.view == View::Launch) {
    const auto sites = launchesIn(recording, options);
    if (sites.empty())
      throw CommandError(ExitStatus::Failed, "the module launches no kernel");
    check(save(launchPicture(sites, options.block), output));
    return recording.status();
  }
  if (!own.isEmpty())
    check(save(options.view == View::Costs ? costsAsCsv(cursor) : reportAsHtml(cursor), output));
  else if (dot)
    check(save(QByteArray::fromStdString(options.view == View::Cfg ? cfgAsDot(cursor)
                                                                   : graphAsDot(cursor)),
               output));
  else
    check(save(options.view == View::Ir    ? irPicture(cursor)
               : options.view == View::Cfg ? cfgPicture(cursor)
                                           : graphPicture(cursor),
               output));
  printTargetAdvice(recording, cursor.graph());
  return recording.status();
}

} // namespace lanescope::app
