#include "app/cli/Commands.h"
#include "app/cli/Terminal.h"
#include "core/job/Job.h"

#include <QCoreApplication>
#include <csignal>

namespace {

using namespace lanescope::app;

ExitStatus run(int argc, char** argv) try {
  const auto parsed = parseOptions({argv + 1, argv + argc});
  const auto* status = std::get_if<ExitStatus>(&parsed);
  return status ? *status : runCommand(std::get<Options>(parsed), argv);
} catch (const CommandError& error) {
  printError(error.what());
  return error.status;
} catch (const std::exception& error) {
  printError(error.what());
  return ExitStatus::Failed;
}

} // namespace

int main(int argc, char** argv) {
  // A reader that has seen enough, such as head, is no failure.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN); // A limit on file sizes is then an error like a full disk.
  QCoreApplication::setOrganizationName("Lanescope");
  QCoreApplication::setApplicationName("Lanescope");
  QCoreApplication::setApplicationVersion(LANESCOPE_VERSION);
  const int status = static_cast<int>(run(argc, argv));
  // Work that has not yet noticed its cancellation must not see the statics destroyed under it.
  if (!lanescope::job::windDown(std::chrono::milliseconds(500))) {
    std::fflush(nullptr);
    std::_Exit(status);
  }
  return status;
}
