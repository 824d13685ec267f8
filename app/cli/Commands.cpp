#include "app/cli/Commands.h"

#include "app/Application.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"

#include <QApplication>
#include <cerrno>
#include <cstring>

namespace lanescope::app {
namespace {

using Command = Options::Command;

/// Qt aborts when it finds no display. Our commands end with a status, never a signal.
void reportQtMessage(QtMsgType type, const QMessageLogContext&, const QString& message) {
  if (type == QtFatalMsg) {
    printError("cannot open the window: " + message.section('\n', 0, 0).toStdString() +
               "\nThe subcommands need no display; see lanescope --help.");
    std::_Exit(static_cast<int>(ExitStatus::Failed));
  }
  if (type == QtCriticalMsg || QGuiApplication::platformName() != "offscreen")
    std::fprintf(stderr, "%s\n", qUtf8Printable(message));
}

ExitStatus checkedOutput(ExitStatus status) {
  if ((std::fflush(stdout) != 0 || std::ferror(stdout)) && errno != EPIPE)
    throw CommandError(ExitStatus::Failed,
                       std::string("cannot write the output: ") + std::strerror(errno));
  return status;
}

} // namespace

ExitStatus runCommand(const Options& options, char** argv) {
  stopOnSignals();
  for (const std::string& file : {options.output, options.reproducer})
    if (!file.empty())
      files::checkWritable(file);
  int argc = 1; // Qt must not take any of our flags for its own.
  if (options.command != Command::Window)
    job::listen(&job::Failures::instance(), &job::Failures::failed, &job::Failures::instance(),
                [](const QString& reason) {
                  printError(reason.toStdString());
                  std::_Exit(static_cast<int>(ExitStatus::Failed));
                });
  if (options.command == Command::Window || options.command == Command::Render ||
      (options.command == Command::Lesson && !options.output.empty())) {
    if (options.command != Command::Window)
      qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler(reportQtMessage);
    const Application application(argc, argv);
    QGuiApplication::setDesktopFileName("io.github.lanescope.Lanescope");
    return options.command == Command::Window   ? runWindow(options)
           : options.command == Command::Render ? runRender(options)
                                                : checkedOutput(runLesson(options));
  }
  const QCoreApplication application(argc, argv);
  static const std::map<Command, ExitStatus (*)(const Options&)> commands{
      {Command::Steps, runSteps},   {Command::Ir, runIr},         {Command::Show, runShow},
      {Command::Why, runWhy},       {Command::Launch, runLaunch}, {Command::Lit, runLit},
      {Command::Record, runRecord}, {Command::Lesson, runLesson}, {Command::Compare, runCompare},
      {Command::Run, runRun},       {Command::Bisect, runBisect}, {Command::Remarks, runRemarks},
      {Command::Update, runUpdate}, {Command::Reduce, runReduce}, {Command::Extract, runExtract}};
  return checkedOutput(commands.at(options.command)(options));
}

} // namespace lanescope::app
