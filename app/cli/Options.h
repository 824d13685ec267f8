// The command line, parsed.
#pragma once

#include "app/Session.h"
#include "core/launch/Job.h"
#include "core/runs/Profile.h"
#include "core/target/Resources.h"

#include <variant>

namespace lanescope::app {

enum class ExitStatus : std::uint8_t { Done = 0, Failed = 1, WrongUsage = 2 };

/// Ends a command with a message for the user.
class CommandError : public std::runtime_error {
public:
  CommandError(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status(status) {}

  ExitStatus status;
};

/// Those of the commands that simulate.
struct RunOptions {
  /// Set by any of the options of a launch. Its arguments are still to be read.
  std::optional<launch::Request> launch;
  std::vector<std::string> arguments;
  /// For the dumps that are saved and not printed.
  std::map<std::uint32_t, std::string> dumpFiles;
  std::vector<std::string> programArguments;
  bool checks = true;
  // The rest is for `render`.
  /// From 1.
  std::size_t launchShown = 1;
  /// Among all those of the launch.
  std::uint64_t wave = 0;
  std::optional<runs::Measure> measure;
  bool byInstruction = false;
};

struct Options {
  enum class Command : std::uint8_t {
    Window,
    Steps,
    Ir,
    Show,
    Why,
    Launch,
    Render,
    Lit,
    Record,
    Compare,
    Lesson,
    Run,
    Bisect,
    Remarks,
    Update,
    Reduce,
    Extract
  };
  enum class View : std::uint8_t {
    CallGraph,
    Cfg,
    Ir,
    Launch,
    Window,
    Costs,
    Report,
    Lanes,
    Memory
  };

  Command command = Command::Window;
  std::string file;
  /// Which of the files in a patch or page.
  std::string part;
  /// For `lit`, `compare` and `lesson`.
  std::vector<std::string> paths;
  unsigned jobs = 0;
  bool verbose = false;
  bool simulates = false;
  RunOptions run;
  plan::Request request;
  Position position{.step = trace::StepIndex(0)};
  bool json = false;
  bool changedOnly = false;
  bool overview = false;
  /// What `why` is asked about. For `render`, the attribute is what to colour by.
  std::string attribute;
  std::string value;
  std::string cost;
  /// A function that is called.
  std::string callee;
  std::optional<target::Resource> resource;
  /// Of GPU source; 0 for none.
  int line = 0;
  /// For `compare` within one run.
  std::vector<std::string> functions;
  /// Of a lesson, from 1; 0 for all.
  std::size_t page = 0;
  // For `update`.
  std::string scripts;
  bool accepts = false;
  bool dryRun = false;
  // For `reduce`: a kind of finding, or a toolchain.
  std::string finding;
  std::string against;

  View view = View::CallGraph;
  std::string output;
  std::string reproducer;
  /// The block of a launch whose ids are asked for.
  std::optional<std::array<std::int64_t, 3>> block;
  std::vector<std::string> panes;
  bool dark = false;
  std::pair<int, int> windowSize{1366, 768};
};

/// Gives a status in place of options after printing help, the version or what is wrong.
std::variant<Options, ExitStatus> parseOptions(std::vector<std::string> typed);

} // namespace lanescope::app
