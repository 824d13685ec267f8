#include "core/lit/Test.h"

#include "core/input/Directives.h"
#include "core/input/Paths.h"
#include "core/lit/Simulating.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace lanescope::lit {
namespace {

namespace fs = std::filesystem;

TestSettings complete(std::optional<TestSettings> suite, const input::Input& test,
                      const Context& context) {
  TestSettings settings = suite                          ? std::move(*suite)
                          : asksForFeatures(test.text()) ? defaultSettings(context.toolchain)
                                                         : builtInSettings();
  if (!settings.fromLit && !test.path.isEmpty())
    dropFeaturesThatTheSuiteLacks(test.path.toStdString(), settings);
  settings.add(context.settings);
  return settings;
}

void runFound(const FoundTest& found, const Context& context,
              const std::function<void(const input::Input&, TestResult)>& done) {
  const QString file = QString::fromStdString(input::spellable(found.file));
  auto read = input::readAll(file, context.limits);
  if (const auto* error = std::get_if<input::ReadError>(&read))
    return done({.name = file}, {.reason = error->message.toStdString()});
  for (const input::Input& test : std::get<std::vector<input::Input>>(read)) {
    Context own = context;
    own.settings = complete(found.settings, test, context);
    done(test, runTest(test, own));
  }
}

} // namespace

std::string_view nameOf(TestVerdict verdict) {
  constexpr std::array names{"PASS",       "XFAIL", "UNSUPPORTED", "UNTRUSTED",
                             "UNRESOLVED", "XPASS", "FAIL"};
  return names.at(static_cast<std::size_t>(verdict));
}

const LineResult* TestResult::decisive() const {
  const auto found = std::ranges::find_if(
      runs, [](const LineResult& run) { return run.verdict != TestVerdict::Pass; });
  return found == runs.end() ? nullptr : &*found;
}

TestResult runTest(const input::Input& test, const Context& given) try {
  const Context context = withSimulator(given, test.text());
  const Script script = readScript(test.text(), context.settings);
  const std::string unsupported =
      context.settings.unsupported ? "its suite marks it so" : script.unsupported;
  if (!context.settings.unsupported && (!script.error.empty() || script.lines.empty()))
    return {.reason = script.error.empty() ? "it has no RUN line" : script.error};

  TestResult result{.verdict = TestVerdict::Pass,
                    .needsGpu = needsGpu(test.text()),
                    .simulated = context.simulates};
  Interpreter interpreter(test, context);
  int broken = 0;
  for (const ScriptLine& line : script.lines) {
    // A trusted line may rely on an earlier one in any way, and do harm without it.
    if (!unsupported.empty())
      result.runs.push_back(
          {line.line, interpreter.spell(line), TestVerdict::Unsupported, unsupported});
    else if (context.stop.stop_requested() ||
             (broken > 0 && (!context.goesOn || context.trusted || namesScratch(line.command))))
      result.runs.push_back(
          {line.line, interpreter.spell(line), TestVerdict::Unresolved,
           broken > 0 ? "not run, because of line " + std::to_string(broken) : "cancelled"});
    else if (const LineResult& run = result.runs.emplace_back(interpreter.run(line));
             broken == 0 && (context.goesOn ? !run.sound : run.verdict != TestVerdict::Pass))
      broken = line.line;
  }
  if (!unsupported.empty())
    std::tie(result.verdict, result.reason) = std::pair(TestVerdict::Unsupported, unsupported);
  else if (const LineResult* decisive = result.decisive())
    std::tie(result.verdict, result.reason) = std::pair(decisive->verdict, decisive->reason);
  if (script.expectedToFail && result.verdict == TestVerdict::Pass)
    std::tie(result.verdict, result.reason) =
        std::pair(TestVerdict::UnexpectedPass, "it passes, although XFAIL says that it fails");
  else if (script.expectedToFail && result.verdict == TestVerdict::Fail)
    result.verdict = TestVerdict::ExpectedFail;
  return result;
} catch (const std::system_error& error) {
  return {.reason = error.what()};
}

std::string inputOfStage(const input::Input& test, const Context& context, std::size_t line,
                         std::size_t stage, const std::string& word) try {
  const Script script = readScript(test.text(), context.settings);
  Interpreter interpreter(test, context);
  // Only through the scratch folder does one line feed another.
  const auto feeds = [](const std::string& command) {
    return namesScratch(command) || command.starts_with("cd ") || command.starts_with("pushd ") ||
           command.starts_with("popd");
  };
  std::string trouble;
  for (const ScriptLine& earlier : std::span(script.lines).first(line))
    if (feeds(earlier.command))
      if (const LineResult result = interpreter.run(earlier); !result.sound && trouble.empty())
        trouble = "line " + std::to_string(result.line) + ": " + result.reason +
                  (result.verdict == TestVerdict::Untrusted ? ", which needs --trust\n" : "\n") +
                  result.log;
  try {
    return interpreter.inputOf(script.lines.at(line), stage, word);
  } catch (const ScriptError& error) {
    throw ScriptError(trouble + error.what());
  }
} catch (const std::system_error& error) {
  throw ScriptError(error.what());
}

std::optional<HostRun> hostRunOf(const input::Input& test, const Context& given, std::size_t line) {
  Context context = given;
  context.simulates = true;
  context = withSimulator(context, test.text());
  const Script script = readScript(test.text(), context.settings);
  const auto stages = context.simulates && line < script.lines.size()
                          ? sandbox::splitStages(script.lines[line].command)
                          : std::nullopt;
  for (std::size_t stage = 0; stages && stage < stages->size(); ++stage)
    if (Call((*stages)[stage]).name == "mlir-runner")
      return HostRun{Interpreter(test, context).commandOf((*stages)[stage]),
                     inputOfStage(test, context, line, stage, "")};
  return std::nullopt;
}

TestSettings settingsFor(const input::Input& test, const Context& context) {
  const auto found =
      test.path.isEmpty() ? std::vector<FoundTest>() : findTests(test.path.toStdString(), context);
  return complete(found.empty() ? std::nullopt : found.front().settings, test, context);
}

std::vector<FoundTest> findTests(const fs::path& path, const Context& context) try {
  std::vector<FoundTest> tests;
  const bool folder = fs::is_directory(path);
  if (context.trusted && fs::exists(path) && !input::findSuite(path).empty()) {
    for (Discovered& test : askLit(path, context.toolchain, context.stop))
      tests.push_back({folder ? (path / fs::relative(test.file, path)).lexically_normal() : path,
                       std::move(test.settings)});
  } else if (folder) {
    for (fs::recursive_directory_iterator
             entry(path, fs::directory_options::skip_permission_denied),
         end;
         entry != end && !context.stop.stop_requested(); ++entry) {
      const std::string name = entry->path().filename();
      const std::string suffix = entry->path().extension();
      const bool hasSuite =
          context.trusted && entry->is_directory() && !input::findSuite(*entry).empty();
      if (hasSuite)
        std::ranges::move(findTests(*entry, context), std::back_inserter(tests));
      if (hasSuite || name == "Inputs" || name == "Output" || name.starts_with('.'))
        entry.disable_recursion_pending();
      else if (entry->is_regular_file() &&
               (suffix == ".ll" || suffix == ".mlir" || suffix == ".mir" || suffix == ".test"))
        tests.push_back({*entry});
    }
  }
  if (!folder && tests.empty())
    tests.push_back({path});
  std::ranges::sort(tests, {}, &FoundTest::file);
  return tests;
} catch (const std::system_error& error) {
  throw ScriptError(error.what());
}

void runTests(const std::vector<FoundTest>& tests, const Context& context, unsigned jobs,
              const std::function<void(std::size_t, const input::Input&, TestResult)>& done) {
  std::atomic<std::size_t> next;
  std::mutex reporting;
  const auto work = [&] {
    for (std::size_t index = 0; !context.stop.stop_requested() && (index = next++) < tests.size();)
      runFound(tests[index], context, [&](const input::Input& test, TestResult result) {
        const std::scoped_lock lock(reporting);
        if (!context.stop.stop_requested())
          done(index, test, std::move(result));
      });
  };
  std::vector<std::jthread> workers;
  while (workers.size() < std::min<std::size_t>(std::max(jobs, 1U), tests.size()))
    workers.emplace_back(work);
}

} // namespace lanescope::lit
