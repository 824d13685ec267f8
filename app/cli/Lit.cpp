#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/checks/Findings.h"
#include "core/input/Directives.h"
#include "core/runner/Preparation.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <thread>

namespace lanescope::app {
namespace {

using lit::TestVerdict;

Json toJson(const lit::LineResult& run) {
  Json all = Json::array();
  Json found = Json::array();
  for (const checks::CheckRun& checked : run.checkRuns) {
    for (const checks::Check& check : checked.checks)
      all.push_back({{"line", check.line},
                     {"status", nameOf(check.status)},
                     {"directive", check.prefix + check.suffix}});
    for (const checks::Finding& finding : checks::findings(checked)) {
      Json rows = Json::array();
      for (const checks::Finding::Row& row : finding.rows)
        rows.push_back({{"line", row.line},
                        {"function", row.function},
                        {"attribute", row.attribute.empty() ? Json() : Json(row.attribute)},
                        {"expected", row.expected},
                        {"actual", row.actual}});
      found.push_back({{"title", finding.title}, {"rows", std::move(rows)}});
    }
  }
  return {{"line", run.line},
          {"command", run.command},
          {"verdict", nameOf(run.verdict)},
          {"reason", run.reason.empty() ? Json() : Json(run.reason)},
          {"checks", std::move(all)},
          {"findings", std::move(found)}};
}

std::string explain(const lit::TestResult& result, bool verbose) {
  constexpr std::size_t mostFindings = 6;
  constexpr std::size_t mostLogLines = 6;
  std::string text;
  const auto add = [&](std::string_view line, Ink ink = Ink::Plain) {
    text += inked(ink, printableLines(std::string(line)));
  };
  for (const lit::LineResult& run : result.runs) {
    if (result.verdict == TestVerdict::Unsupported ||
        (run.verdict != TestVerdict::Fail && run.verdict != TestVerdict::Untrusted))
      continue;
    add("  line " + std::to_string(run.line) + ": " + run.command, Ink::Dim);
    std::size_t told = 0;
    for (const checks::CheckRun& checked : run.checkRuns)
      for (const checks::Finding& finding : checks::findings(checked))
        if (++told <= mostFindings || verbose)
          add("    " + finding.title + " (line " + std::to_string(finding.rows.front().line) + ')');
    if (told > mostFindings && !verbose)
      add("    and " + std::to_string(told - mostFindings) + " more; -v lists them");
    if (told == 0 || !run.sound)
      add("    " + run.reason +
          (run.verdict == TestVerdict::Untrusted ? ". If you trust the test, add --trust" : ""));
    for (std::size_t count = 0; const std::string_view line : text::splitLines(run.log))
      if (verbose || ((told == 0 || !run.sound) && ++count <= mostLogLines))
        add("    | " + std::string(line), Ink::Dim);
  }
  if (text.empty() && !result.reason.empty())
    add("  " + result.reason, Ink::Dim);
  if (result.verdict == TestVerdict::Unsupported && result.needsGpu && !result.simulated)
    add("  --simulate runs it without a GPU", Ink::Dim);
  return text;
}

void printSummary(const std::map<TestVerdict, std::vector<std::string>>& byVerdict,
                  std::size_t total) {
  constexpr std::array titles{"Passed",     "Expectedly Failed",   "Unsupported", "Untrusted",
                              "Unresolved", "Unexpectedly Passed", "Failed"};
  const auto titleOf = [&](TestVerdict verdict) {
    return std::string(titles.at(static_cast<std::size_t>(verdict)));
  };
  int width = 0;
  for (const auto& [verdict, paths] : byVerdict) {
    width = std::max(width, static_cast<int>(titleOf(verdict).size()));
    if (!isFailure(verdict))
      continue;
    print("********************\n" + titleOf(verdict) + " Tests (" + std::to_string(paths.size()) +
          "):\n");
    for (const std::string& path : std::set(paths.begin(), paths.end()))
      print("  " + text::printable(path) + '\n');
  }
  print("\nTotal Discovered Tests: " + std::to_string(total) + '\n');
  for (const auto& [verdict, paths] : byVerdict)
    print(
        "  " + padded(titleOf(verdict), -width) + ": " +
        padded(std::to_string(paths.size()), static_cast<int>(std::to_string(total).size())) +
        QString(" (%1%)\n")
            .arg(100.0 * static_cast<double>(paths.size()) / static_cast<double>(total), 0, 'f', 2)
            .toStdString());
}

} // namespace

ExitStatus runLit(const Options& options) {
  const Interruptible interruptible;
  lit::Context context = runner::contextFor(options.request, interruption());
  context.simulates = options.simulates;
  context.goesOn =
      options.verbose || std::ranges::none_of(options.paths, [](const std::string& path) {
        return std::filesystem::is_directory(path);
      });
  std::vector<lit::FoundTest> tests;
  for (const std::string& path : options.paths) {
    if (path != "-" && !std::filesystem::exists(path))
      throw CommandError(ExitStatus::Failed, "cannot read " + path + ": " + std::strerror(ENOENT));
    std::ranges::move(lit::findTests(path, context), std::back_inserter(tests));
    if (const auto suite = input::findSuite(path);
        !context.trusted && !suite.empty() && path != "-")
      printNote(suite.string() + " is Python, so its settings are used only with --trust");
  }
  if (tests.empty())
    throw CommandError(ExitStatus::WrongUsage, "there are no tests there");

  std::map<TestVerdict, std::vector<std::string>> byVerdict;
  std::multimap<std::size_t, Json> objects;
  std::size_t total = 0;
  const bool showsProgress = options.json && isTerminal(stderr);
  lit::runTests(
      tests, context, options.jobs > 0 ? options.jobs : std::thread::hardware_concurrency(),
      [&](std::size_t index, const input::Input& test, const lit::TestResult& result) {
        const std::string path = tests[index].file.string();
        const std::string title =
            path + (test.innerName.isEmpty() ? "" : " :: " + test.innerName.toStdString());
        byVerdict[result.verdict].push_back(title);
        ++total;
        if (!test.note.isEmpty())
          printNote(path + ": " + test.note.toStdString());
        if (showsProgress)
          std::fprintf(stderr, "\r%zu of %zu\r", total, tests.size());
        if (options.json) {
          Json runs = Json::array();
          for (const lit::LineResult& run : result.runs)
            runs.push_back(toJson(run));
          objects.emplace(
              index,
              Json{{"path", path},
                   {"part", test.innerName.isEmpty() ? Json() : Json(test.innerName.toStdString())},
                   {"verdict", nameOf(result.verdict)},
                   {"simulated", result.simulated},
                   {"reason", result.reason.empty() ? Json() : Json(result.reason)},
                   {"runs", std::move(runs)}});
          return;
        }
        const Ink ink = isFailure(result.verdict)                    ? Ink::Red
                        : result.verdict == TestVerdict::Unsupported ? Ink::Yellow
                                                                     : Ink::Green;
        print(inked(ink, nameOf(result.verdict)) + ": " + text::printable(title) + " (" +
              std::to_string(total) + " of " + std::to_string(std::max(total, tests.size())) +
              (result.simulated ? ", simulated)\n" : ")\n") +
              (result.verdict > TestVerdict::ExpectedFail ? explain(result, options.verbose) : ""));
        std::fflush(stdout);
      });

  if (options.json) {
    JsonList list(
        {{"schema", 1}, {"outcome", context.stop.stop_requested() ? "cancelled" : "finished"}},
        "tests");
    for (const auto& entry : objects)
      list.add(entry.second);
  } else if (total > 0) {
    printSummary(byVerdict, total);
  }
  if (context.stop.stop_requested())
    throw CommandError(ExitStatus::Failed, "the run was cancelled");
  return isFailure(byVerdict.rbegin()->first) ? ExitStatus::Failed : ExitStatus::Done;
}

} // namespace lanescope::app
