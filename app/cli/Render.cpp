#include "app/Exports.h"
#include "app/MainWindow.h"
#include "app/Settings.h"
#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/Stopping.h"
#include "app/cli/Watching.h"
#include "core/files/Save.h"
#include "core/job/Slots.h"
#include "core/runner/Preparation.h"
#include "views/launch/LaunchLook.h"

#include <QFileInfo>

namespace lanescope::app {
namespace {

using namespace views;
using View = Options::View;

/// Nothing for a view that is not made from a cursor alone.
std::optional<Subject> subjectOf(View view) {
  static const std::map<View, Subject> subjects{
      {View::Report, Subject::Report}, {View::CallGraph, Subject::CallGraph},
      {View::Cfg, Subject::Cfg},       {View::Ir, Subject::Ir},
      {View::Costs, Subject::Costs},   {View::Lanes, Subject::Lanes},
      {View::Memory, Subject::Memory}};
  const auto found = subjects.find(view);
  return found == subjects.end() ? std::nullopt : std::optional(found->second);
}

QString formatOf(const Options& options) {
  return QFileInfo(QString::fromStdString(options.output)).suffix().toLower();
}

/// A picture of a run that was cancelled would replace a good one with a part.
void save(const Options& options, QByteArrayView bytes) {
  stopTiming();
  const auto saving = delayEnd();
  if (interruption().stop_requested())
    throw CommandError(ExitStatus::Failed, "cancelled; " + options.output + " was not written");
  files::save(options.output, {bytes.begin(), bytes.end()});
}

ExitStatus renderWindow(const Options& options, Appearance& appearance) {
  MainWindow window(appearance);
  window.setWindowState(Qt::WindowNoState);
  window.resize(options.windowSize.first, options.windowSize.second);
  window.show();
  if (!options.attribute.empty())
    window.colourBy({.attribute = options.attribute});
  if (options.resource)
    window.cursor().setColouring({views::Colouring::Kind::Resource, {}, *options.resource});
  const input::Input file = readInput(options);
  window.session().setLimits(options.request.limits);
  window.session().open(file, (wantsRun(options) ? forSimulation(options, file) : options).request,
                        options.position);
  const auto runUntil = [](const auto& isDone) {
    while (!isDone())
      QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
  };
  const auto settle = [&] { runUntil([&] { return window.settled(); }); };
  {
    const Interruptible interruptible(options.request.patience);
    const std::stop_callback cancel(interruption(), [&] {
      QMetaObject::invokeMethod(&window, job::guarded([&] { window.session().cancel(); }));
    });
    runUntil([&] { return window.session().settled() && window.session().hasAllFacts(); });
  }
  settle();
  if (const auto& error = window.session().run()->ready().error)
    throw CommandError(error->wrongUsage ? ExitStatus::WrongUsage : ExitStatus::Failed,
                       error->message);
  if (wantsRun(options) && window.cursor().hasStep()) {
    const Recording recorded{
        window.cursor().sharedTrace(), window.cursor().step(), {}, window.session().plan()};
    if (const trace::StepIndex step = stepToSimulate(recorded, options); step.valid())
      window.cursor().moveTo(step);
    const runs::Execution execution = captureAt(window.cursor().step(), file, recorded, options);
    const auto [index, wave] = waveAskedFor(execution, options.run);
    window.simulator().prepare(false);
    window.simulator().adopt(execution);
    Runs& runs = window.cursor().runs();
    if (index > 0 || options.run.wave > 0) {
      runs.choose({runs->executions.size() - 1, index});
      runs.chooseWave(wave);
    }
    if (options.run.measure)
      window.cursor().setColouring(Colouring::by(*options.run.measure));
    settle();
    goToMoment(window.cursor(), options);
  }
  for (const std::string& name : options.panes) {
    Pane* pane = window.workspace().named(QString::fromStdString(name));
    if (!pane || !pane->applies())
      throw CommandError(ExitStatus::WrongUsage, "this file has no pane '" + name + '\'');
    window.workspace().reveal(*pane);
  }
  settle();
  const Recording recording = conclude(window.session().run()->trace(), options.position, true);
  save(options,
       encode({window.size(), [&](QPainter& painter) { painter.drawPixmap(0, 0, window.grab()); }},
              formatOf(options)));
  return recording.status();
}

} // namespace

ExitStatus runRender(const Options& options) {
  const QString format = formatOf(options);
  const std::optional<Subject> subject = subjectOf(options.view);
  if (const QStringList formats = subject ? formatsOf(*subject) : pictureFormats();
      !formats.contains(format))
    throw CommandError(ExitStatus::WrongUsage,
                       formats.size() == 1
                           ? "for this view, -o takes a ." + formats[0].toStdString() + " file"
                           : "-o takes a .svg, .png or .pdf file, or .dot for a graph");
  forgoSettings();
  Appearance appearance(options.dark ? Appearance::Mode::Dark : Appearance::Mode::Light);
  if (options.view == View::Window)
    return renderWindow(options, appearance);

  const input::Input file = readInput(options);
  const Recording recording =
      record(file, wantsRun(options) ? forSimulation(options, file) : options);
  const trace::StepIndex step =
      wantsRun(options) ? stepToSimulate(recording, options) : recording.step;
  if (!step.valid())
    return ExitStatus::Failed;
  Cursor cursor;
  cursor.setTrace(recording.trace, step);
  if (recording.function.valid())
    cursor.select(recording.function);
  if (!options.attribute.empty())
    cursor.setColouring({.attribute = options.attribute});
  if (options.resource)
    cursor.setColouring({views::Colouring::Kind::Resource, {}, *options.resource});
  if (options.run.measure)
    cursor.setColouring(Colouring::by(*options.run.measure));
  if (wantsRun(options) ||
      (options.view == View::Report && !runs::keptIn(*recording.trace).empty()))
    watch(cursor, file, recording, options);
  if (!subject) {
    const auto sites = launchesIn(recording, options);
    if (sites.empty())
      throw CommandError(ExitStatus::Failed, "the module launches no kernel");
    save(options, encode(cropped(launchPicture(sites, options.block)), format));
    return recording.status();
  }
  save(options,
       exported(cursor,
                *subject == Subject::Lanes && options.run.byInstruction ? Subject::LanesOfIr
                                                                        : *subject,
                format));
  printTargetAdvice(recording, cursor.computed().graph());
  return recording.status();
}

} // namespace lanescope::app
