#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/Terminal.h"
#include "core/lesson/Claims.h"
#include "views/common/Text.h"

#include <map>

namespace lanescope::app {

ExitStatus runLesson(const Options& options) {
  QStringList files = options.paths.empty() ? lesson::builtIn() : QStringList();
  for (const std::string& path : options.paths)
    files << views::qt(path);
  bool sound = true;
  for (const QString& file : files) {
    const auto read = lesson::read(file);
    if (const auto* error = std::get_if<input::ReadError>(&read))
      throw CommandError(ExitStatus::Failed, error->message.toStdString());
    const auto& whole = std::get<lesson::Lesson>(read);
    std::int64_t claims = 0;
    QStringList faults;
    std::map<std::tuple<QString, int, bool>, std::shared_ptr<const trace::Trace>> runs;
    for (const lesson::Page& page : whole.pages) {
      auto& run = runs[{page.input, page.runLine, page.lower}];
      Options one{.command = options.command, .request = lesson::requestOf(page)};
      one.request.limits = options.request.limits;
      if (!run)
        run = record(whole.inputOf(page), one).trace;
      faults << lesson::check(page, *run);
      claims += std::ssize(page.claims);
    }
    for (const QString& fault : faults)
      printError((file + ':' + fault).toStdString());
    print(printableLines((whole.title + ": " + views::counted(std::ssize(whole.pages), "page") +
                          ", " + views::counted(claims, "claim") + ", " +
                          views::counted(faults.size(), "fault"))
                             .toStdString()));
    sound = sound && faults.isEmpty();
  }
  return sound ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace lanescope::app
