#include "app/Handout.h"
#include "app/MainWindow.h"
#include "app/Settings.h"
#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/Simulating.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"
#include "core/lesson/Claims.h"
#include "core/runner/Runnable.h"
#include "views/common/Text.h"

#include <map>

namespace lanescope::app {

namespace {

/// Compiles and runs each form of a lesson's input once.
class Trials {
public:
  Trials(const lesson::Lesson& whole, const Options& options) : whole_(whole), options_(options) {}

  lesson::Result of(const lesson::Page& page) {
    Options one{.command = options_.command, .request = lesson::requestOf(page)};
    one.request.limits = options_.request.limits;
    const input::Input file = whole_.inputOf(page);
    Trial& trial = trials_[{page.input, page.runLine, page.cpu, page.lower}];
    if (!trial.recording.trace)
      trial.recording = record(file, one);
    const trace::Trace& trace = *trial.recording.trace;
    const trace::StepIndex shown = lesson::placeOf(page, trace).step;
    if (page.launch == 0 || !shown.valid() || trace.outcome() != trace::Outcome::Finished)
      return {trace};
    const trace::StepIndex step = runner::stepToRunFor(trace, shown, "");
    if (!trial.runs.contains(step))
      trial.runs[step] = captureAt(step, file, trial.recording, one);
    return {trace, &trial.runs[step]};
  }

private:
  struct Trial {
    Recording recording;
    std::map<trace::StepIndex, runs::Execution> runs;
  };

  const lesson::Lesson& whole_;
  const Options& options_;
  std::map<std::tuple<QString, int, QString, bool>, Trial> trials_;
};

QStringList faultsOf(const lesson::Lesson& whole, const Options& options) {
  Trials trials(whole, options);
  QStringList faults;
  for (lesson::Page page : whole.pages) {
    faults << lesson::check(page, trials.of(page));
    page.input = page.solution;
    if (!page.goals.empty())
      faults << lesson::checkSolution(page, trials.of(page));
  }
  return faults;
}

void save(const QString& file, const Options& options) {
  forgoSettings();
  views::Appearance appearance(views::Appearance::Mode::Light);
  MainWindow window(appearance);
  window.setWindowState(Qt::WindowNoState);
  window.resize(options.page > 0 ? QSize(1440, 810) : QSize(1600, 720));
  window.show();
  const QByteArray bytes = options.page > 0
                               ? views::encode(slideOf(file, options.page - 1, window), "png")
                               : handoutOf(file, window);
  const auto saving = delayEnd();
  files::save(options.output, {bytes.begin(), bytes.end()});
}

} // namespace

ExitStatus runLesson(const Options& options) {
  if (!options.output.empty() &&
      (options.paths.size() != 1 || !options.output.ends_with(options.page > 0 ? ".png" : ".html")))
    throw CommandError(ExitStatus::WrongUsage,
                       "-o takes one lesson, and a .html file or, with --page, a .png file");
  QStringList files = options.paths.empty() ? lesson::builtIn() : QStringList();
  for (const std::string& path : options.paths)
    files << lesson::find(views::qt(path));
  bool sound = true;
  for (const QString& file : files) {
    const auto read = lesson::read(file);
    if (const auto* error = std::get_if<input::ReadError>(&read))
      throw CommandError(ExitStatus::Failed, error->message.toStdString());
    const auto& whole = std::get<lesson::Lesson>(read);
    if (whole.runsProgram() && !whole.isBuiltIn() && !options.request.trusted)
      throw CommandError(ExitStatus::Failed,
                         file.toStdString() + " runs its program. Give --trust to let it");
    if (options.page > whole.pages.size())
      throw CommandError(ExitStatus::WrongUsage,
                         "the lesson has only " +
                             views::counted(std::ssize(whole.pages), "page").toStdString());
    std::int64_t claims = 0;
    for (const lesson::Page& page : whole.pages)
      claims += std::ssize(page.claims) + std::ssize(page.goals);
    const QStringList faults = faultsOf(whole, options);
    for (const QString& fault : faults)
      printError((file + ':' + fault).toStdString());
    print(printableLines((whole.title + ": " + views::counted(std::ssize(whole.pages), "page") +
                          ", " + views::counted(claims, "claim") + ", " +
                          views::counted(faults.size(), "fault"))
                             .toStdString()));
    sound = sound && faults.isEmpty();
    if (sound && !options.output.empty())
      save(file, options);
  }
  return sound ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace lanescope::app
