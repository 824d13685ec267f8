#include "app/cli/Commands.h"
#include "app/cli/Terminal.h"

#include <QCoreApplication>
#include <csignal>

int main(int argc, char** argv) {
  using namespace lanescope::app;
  // A reader that has seen enough, such as head, is no failure.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN); // A limit on file sizes is then an error like a full disk.
  QCoreApplication::setOrganizationName("Lanescope");
  QCoreApplication::setApplicationName("Lanescope");
  QCoreApplication::setApplicationVersion(LANESCOPE_VERSION);
  try {
    const auto parsed = parseOptions({argv + 1, argv + argc});
    if (const auto* status = std::get_if<ExitStatus>(&parsed))
      return static_cast<int>(*status);
    return static_cast<int>(runCommand(std::get<Options>(parsed), argv));
  } catch (const CommandError& error) {
    printError(error.what());
    return static_cast<int>(error.status);
  } catch (const std::exception& error) {
    printError(error.what());
    return static_cast<int>(ExitStatus::Failed);
  }
}
