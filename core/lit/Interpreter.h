// Runs the lines of one test, in a scratch folder, without a shell. The stages of a pipe run one
// after another, so that what each was given can be kept.
#pragma once

#include "core/checks/Checks.h"
#include "core/input/Input.h"
#include "core/lit/Programs.h"
#include "core/lit/Script.h"
#include "core/sandbox/Scratch.h"

#include <span>

namespace lanescope::lit {

enum class TestVerdict : std::uint8_t {
  Pass,
  ExpectedFail,
  Unsupported,
  Untrusted,
  Unresolved,
  UnexpectedPass,
  Fail
};

struct Context {
  Toolchain toolchain;
  TestSettings settings;
  bool trusted = false;
  /// Whether checks that pass get their ranges too, which takes FileCheck longer.
  bool detailed = false;
  /// Whether later lines run after a failed FileCheck. In lit they do not.
  bool goesOn = true;
  /// Whether a test that needs a GPU's runtime gets the simulator's; see Simulating.h.
  bool simulates = false;
  std::chrono::seconds patience{300};
  plan::Limits limits;
  std::stop_token stop;
};

struct LineResult {
  int line = 0;
  /// With the paths in.
  std::string command;
  TestVerdict verdict = TestVerdict::Pass;
  std::string reason;
  /// What its programs wrote to streams that lead nowhere.
  std::string log;
  /// One for each FileCheck that ran.
  std::vector<checks::CheckRun> checkRuns;
  /// No program but FileCheck failed, so later lines find what they expect.
  bool sound = true;
};

class Interpreter {
public:
  /// Both must outlive it. Throws std::system_error without a scratch folder.
  Interpreter(const input::Input& test, const Context& context);

  LineResult run(const ScriptLine& line);
  /// Runs the stages before one, and returns the file `word` or else that stage's standard input.
  /// Throws ScriptError if it cannot be had.
  std::string inputOf(const ScriptLine& line, std::size_t stage, const std::string& word);
  /// How one of the line's stages would be started, with no streams.
  sandbox::Command commandOf(const Stage& stage) const;
  std::string spell(const ScriptLine& line) const { return paths_.expand(line.command, true); }

private:
  /// Ends a line that cannot, or may not, go on.
  struct Stop : ScriptError {
    Stop(TestVerdict verdict, const std::string& reason) : ScriptError(reason), verdict(verdict) {}
    TestVerdict verdict;
  };
  using Streams = std::array<sandbox::Descriptor, 3>;

  /// Otherwise lit's own shell is followed, which LLVM's suites use.
  bool usesRealShell() const {
    return context_.settings.fromLit && !context_.settings.internalShell;
  }
  std::vector<Stage> parse(const ScriptLine& line) const;
  std::string locate(const Call& call) const;
  void checkAvailable(const Call& call) const;
  void checkHarmless(const Stage& stage) const;
  void checkWritable(const std::string& word) const;
  std::filesystem::path resolve(const std::string& word) const;
  /// Returns whether they passed, and leaves in `piped` what the last wrote.
  bool runStages(std::span<const Stage> stages, bool feedsOn, std::string& piped,
                 LineResult& result);
  /// With each `%{readfile:}` read, and vetted again.
  Stage withFilesRead(Stage stage) const;
  void redirect(const Stage& stage, Streams& streams) const;
  bool runStage(const Stage& stage, Streams streams, LineResult& result);
  bool runBuiltIn(const Call& call);
  sandbox::Command commandFor(const Stage& stage, const Call& call) const;

  const Context& context_;
  sandbox::Scratch scratch_;
  Paths paths_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> pushedFolders_;
  sandbox::Environment environment_;
};

} // namespace lanescope::lit
