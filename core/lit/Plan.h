// Decides what to run, from a file's RUN lines and what the user asked for.
//
// A RUN line is somebody else's command. Unless the user trusts the file, a run that takes its
// pipeline or flags from one is confined by the kernel (core/sandbox/Confinement.h). That is the
// guarantee. Flags known to load code or write files are also left out, but only so that such a
// test still steps where it would otherwise stop at the refusal.
//
// An MLIR file can itself name passes, and flags for the vendor's tools. So its run is confined
// even without a RUN line, unless the user's own flags ask for what that would refuse.
#pragma once

#include "core/lit/RunLine.h"
#include "core/trace/Batch.h"

#include <filesystem>
#include <memory>
#include <span>
#include <variant>

namespace lanescope::lit {

struct Request {
  static constexpr int noRunLine = 0;

  /// Which RUN line, from 1. Unset takes the first that can be stepped.
  std::optional<int> runLine;
  /// Which compiler in that line, from 1; 0 for its chief one.
  int stage = 0;
  Invocation overrides;
  bool trusted = false;
  /// MLIR always does.
  bool verifiesEach = false;
  /// Which part of a split input, from 1; 0 for all.
  int chunk = 0;
  /// Whether to go on to assembly. Unset, the window does for MLIR, and nothing else does.
  std::optional<bool> lower;
  Toolchain toolchain;
  /// The features and substitutions that the user added.
  Settings settings;
  /// How long one pass, or one program of a test, may take. Unset for the default.
  std::optional<std::chrono::seconds> patience;
};

struct Omission {
  std::string text;
  int line = 0;
};

/// A step that the user switched off. Step numbers shift when a run changes, so it is known by its
/// pass, its unit, and how many steps with both came before it.
struct Skip {
  bool operator==(const Skip&) const = default;

  std::string pass;
  std::string unit;
  int earlierRuns = 0;
};

/// What clang said of GPU source, before the run.
struct FrontEnd {
  trace::Origin origin;
  std::vector<trace::Diagnostic> diagnostics;
};

struct Plan {
  /// Whether the tool itself runs, and its dumps are read.
  bool readsDumps() const {
    return !toolchain.isOwn() || invocation.tool == Tool::Llc || invocation.isLegacy() ||
           !invocation.program.empty();
  }

  /// With Try, a failure to lower is only a warning.
  enum class Lowering : std::uint8_t { None, Try, Require };

  Invocation invocation;
  int runLine = Request::noRunLine;
  /// Which compiler in that line, from 1.
  int stage = 0;
  /// Set if the compiler reads what earlier stages made, and not the file.
  std::optional<Compile> fed;
  bool confined = false;
  /// What was left out of the RUN line, and why.
  std::vector<Omission> omissions;
  std::vector<Skip> skips;
  int chunk = 0;
  Lowering lowering = Lowering::None;
  Toolchain toolchain;
  std::optional<std::chrono::seconds> patience;
  /// The user's own flags load one, which the confinement then allows.
  bool loadsPlugin = false;
  /// The back end's, where it is not llc's default.
  std::optional<int> level;
  /// Null unless the input was GPU source.
  std::shared_ptr<const FrontEnd> frontEnd;
};

struct PlanError {
  std::string message;
  /// The request names a RUN line that is not there, as opposed to one that cannot be stepped.
  bool wrongUsage = false;
};

/// Reads the same module, and runs nothing on it.
Plan inputAlone(const Plan& plan);

/// `file` stands in for `%s`, and its folder for `%S`.
std::variant<Plan, PlanError> makePlan(std::span<const RunLine> runs, const Request& request,
                                       const std::filesystem::path& file, Tool tool = Tool::Opt);

} // namespace lanescope::lit
