#include "core/lit/Update.h"

#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"
#include "core/runner/Preparation.h"
#include "core/text/LineDiff.h"
#include "core/text/Tokens.h"
#include "core/work/Stop.h"

#include <thread>

namespace lanescope::app {
namespace {

using enum lit::Update::Outcome;

/// A file, or those in a folder that fail.
std::vector<input::Input> testsToUpdate(const Options& options, const lit::Context& context) {
  if (!std::filesystem::is_directory(options.file))
    return {readInput(options)};
  if (!options.output.empty())
    throw CommandError(ExitStatus::WrongUsage, "-o is for one test, and this is a folder");
  lit::Context quick = context;
  quick.goesOn = false;
  std::map<std::size_t, input::Input> failing;
  lit::runTests(lit::findTests(options.file, context), quick, std::thread::hardware_concurrency(),
                [&](std::size_t index, const input::Input& test, const lit::TestResult& result) {
                  if (result.verdict == lit::TestVerdict::Fail)
                    failing.emplace(index, test);
                });
  std::vector<input::Input> tests;
  tests.reserve(failing.size());
  for (auto& [index, test] : failing)
    tests.push_back(std::move(test));
  return tests;
}

void save(const input::Input& test, const lit::Update& update, const Options& options) {
  if (options.dryRun ||
      (update.outcome != Updated && (update.outcome != Current || options.output.empty())))
    return;
  const std::string text = update.outcome == Updated ? update.text : std::string(test.text());
  const auto saving = delayEnd();
  files::save(options.output.empty() ? test.path.toStdString() : options.output,
              lit::storedWith(test, text).toStdString());
}

std::string adviceOn(const lit::Update& update) {
  return update.outcome == NoScript
             ? ". --accept takes the actual text for checks that are plain text"
         : update.outcome == ScriptNotFound ? ". Name its folder with --scripts DIR"
                                            : "";
}

} // namespace

ExitStatus runUpdate(const Options& options) {
  if (!options.request.trusted && !options.accepts)
    throw CommandError(ExitStatus::Failed, "this runs a script that the test names, and its RUN "
                                           "lines, unconfined. If you trust both, add --trust");
  const Interruptible interruptible;
  const lit::Context given = runner::contextFor(options.request, interruption());
  Json objects = Json::array();
  std::array<int, 2> counts{};
  const std::vector<input::Input> tests = testsToUpdate(options, given);
  for (const input::Input& test : tests) {
    if ((test.path.isEmpty() || test.unwrapped) && options.output.empty() && !options.dryRun)
      throw CommandError(ExitStatus::WrongUsage, "the test is not a file of its own. Give -o OUT");
    lit::Context context = given;
    context.settings = lit::settingsFor(test, context);
    const lit::Update update = options.accepts ? lit::acceptActualText(test, context)
                                               : lit::updateChecks(test, context, options.scripts);
    if (context.stop.stop_requested())
      throw CommandError(ExitStatus::Failed, "the update was cancelled");
    save(test, update, options);

    const bool isLeft = update.outcome != Updated && update.outcome != Current;
    ++counts.at(isLeft ? 1 : 0);
    const std::string name = test.name.toStdString();
    const std::string changes =
        update.outcome == Updated ? text::lineDiff(test.text(), update.text) : "";
    if (options.json) {
      objects.push_back({{"path", name},
                         {"result", isLeft                      ? "left"
                                    : update.outcome == Updated ? "updated"
                                                                : "current"},
                         {"reason", update.reason},
                         {"diff", changes}});
    } else if (isLeft) {
      printErrorAt(name, "left as it was: " + update.reason + adviceOn(update));
    } else {
      if (tests.size() == 1 || options.dryRun)
        printDiff(changes);
      print(text::printable(name + ": " + update.reason) + '\n');
    }
  }
  if (options.json)
    printJson({{"schema", 1}, {"tests", std::move(objects)}});
  else if (tests.size() != 1)
    print("\nOf " + std::to_string(tests.size()) + " failing tests, " + std::to_string(counts[0]) +
          (options.dryRun ? " would be" : " were") + " updated and " + std::to_string(counts[1]) +
          " left.\n");
  return counts[1] > 0 ? ExitStatus::Failed : ExitStatus::Done;
}

} // namespace lanescope::app
