// Finds tests and gives each lit's verdict.
#pragma once

#include "core/lit/Interpreter.h"

#include <functional>

namespace lanescope::lit {

/// lit's word, or "UNTRUSTED".
std::string_view nameOf(TestVerdict verdict);
/// Whether it makes a run of tests fail.
inline bool isFailure(TestVerdict verdict) {
  return verdict >= TestVerdict::Untrusted;
}

struct TestResult {
  /// The first line that did not pass, or null.
  const LineResult* decisive() const;

  TestVerdict verdict = TestVerdict::Unresolved;
  std::string reason;
  std::vector<LineResult> runs;
  /// Whether it needs a GPU's runtime, and whether the simulator's stood in for that.
  bool needsGpu = false;
  bool simulated = false;
};

/// The first line that does not pass decides, as in lit.
TestResult runTest(const input::Input& test, const Context& context);

/// What a stage of a test's line, which is counted from 0, is given by all that comes before it.
/// Throws ScriptError.
std::string inputOfStage(const input::Input& test, const Context& context, std::size_t line,
                         std::size_t stage, const std::string& word);

/// The mlir-runner of a test's line, which is counted from 0, with the simulator for its GPU.
struct HostRun {
  sandbox::Command command;
  /// What the stages before it make.
  std::string input;
};
/// Nothing if the line runs none. Throws ScriptError.
std::optional<HostRun> hostRunOf(const input::Input& test, const Context& context,
                                 std::size_t line);

/// `context.settings` holds the user's own. With trust, a suite's come from lit. Throws
/// ScriptError.
TestSettings settingsFor(const input::Input& test, const Context& context);

struct FoundTest {
  /// It starts as the path that was asked for does.
  std::filesystem::path file;
  /// Unset where no suite gave any.
  std::optional<TestSettings> settings;
};

/// A file, or the tests below a folder, in order of name. Throws ScriptError.
std::vector<FoundTest> findTests(const std::filesystem::path& path, const Context& context);

/// Runs tests on `jobs` threads, from which it calls `done` for each, one call at a time. A file
/// that holds several tests, as a patch may, gives several calls.
void runTests(const std::vector<FoundTest>& tests, const Context& context, unsigned jobs,
              const std::function<void(std::size_t index, const input::Input&, TestResult)>& done);

} // namespace lanescope::lit
