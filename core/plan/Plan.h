// What the user asks for, and what is therefore run.
#pragma once

#include "core/plan/Request.h"
#include "core/plan/StageFile.h"
#include "core/trace/Batch.h"

#include <memory>

namespace lanescope::plan {

/// Something to tell the user, with the line of the file that it is about.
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

/// How clang was given a file whose kernels then compiled, so that its host code can be too.
struct HostSource {
  /// Best first. Empty for OpenCL.
  std::vector<std::vector<std::string>> flags;
  /// As the file is, unless something had to be respelt for clang or a missing header left out.
  std::string text;
  /// Keeps the files that the flags name.
  std::shared_ptr<const void> copies;
};

/// What clang said of GPU source, before the run.
struct FrontEnd {
  trace::Origin origin;
  std::vector<trace::Diagnostic> diagnostics;
  HostSource host;
};

/// Whether a run goes on to assembly. With Try, a failure to do so is only a warning.
enum class Lowering : std::uint8_t { None, Try, Require };

/// Where in its RUN line a compiler stands that reads what earlier stages made.
struct Feed {
  /// Among all the stages of the line, from 0.
  std::size_t stage = 0;
  /// The argument that names its input. Empty for standard input.
  std::string inputWord;
  /// Whether that is just what the compiler before it writes.
  bool piped = false;
};

struct Plan {
  /// Whether the tool itself may run, and its dumps be read. Our own llc does so only for a flag
  /// that the engine lacks.
  bool readsDumps() const {
    return !toolchain.isOwn() || invocation.tool == Tool::Llc || invocation.isLegacy() ||
           !invocation.program.empty() || !shown.empty();
  }

  Invocation invocation;
  int runLine = Request::noRunLine;
  /// Which compiler in that line, from 1.
  int stage = 0;
  /// Set if the compiler reads what earlier stages made, and not the file.
  std::optional<Feed> fed;
  bool confined = false;
  /// What was left out of the RUN line, and why.
  std::vector<Omission> omissions;
  /// What was inferred or supplied, so that the input opens.
  std::vector<Omission> notes;
  /// The compilers that follow on the same timeline. Their skips and lowering are this plan's.
  std::vector<Plan> sequel;
  /// If there are any, they are the steps.
  std::vector<StageFile> shown;
  std::vector<Skip> skips;
  int chunk = 0;
  Lowering lowering = Lowering::None;
  toolchain::Toolchain toolchain;
  std::optional<std::chrono::seconds> patience;
  Limits limits;
  /// The user's own flags load one, which the confinement then allows.
  bool loadsPlugin = false;
  /// The back end's, where it is not llc's default.
  std::optional<int> level;
  /// The back end's, where the invocation names none. The optimiser is not told of them, since it
  /// would write them into functions.
  std::string backEndCpu;
  std::string backEndFeatures;
  /// Null unless the input was GPU source.
  std::shared_ptr<const FrontEnd> frontEnd;
};

struct PlanError {
  std::string message;
  /// The request names a RUN line that is not there, as opposed to one that cannot be stepped.
  bool wrongUsage = false;
};

/// The level of the optimiser's pipeline, if that is a default one; otherwise llc's own default.
int backEndLevelOf(const Plan& plan);
/// The llc that goes on from the plan's opt.
Invocation backEndOf(const Plan& plan);

/// Reads the same module, and runs nothing on it.
Plan inputAlone(const Plan& plan);

} // namespace lanescope::plan
