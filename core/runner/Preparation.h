// From a file and the user's request to what an engine is given. This may run programs: lit, for a
// trusted suite's settings, and the stages that feed a compiler. So it may take a while.
#pragma once

#include "core/lit/Plan.h"
#include "core/lit/Test.h"

namespace lanescope::runner {

struct Preparation {
  std::vector<lit::RunLine> runLines;
  /// What the compiler reads: the file, or what earlier stages made of it.
  input::Input input;
  lit::Plan plan;
  /// If set, the input and plan are those of the file without its RUN lines.
  std::optional<lit::PlanError> error;
};

/// The `bin` folder of another installed LLVM that can parse the input, or nothing.
std::filesystem::path findToolchainThatReads(const input::Input& input,
                                             const std::stop_token& stop = {});

/// With the user's own settings; see lit::settingsFor() for the rest.
lit::Context contextFor(const lit::Request& request, const std::stop_token& stop = {});

Preparation prepare(const input::Input& file, const lit::Request& request,
                    const std::stop_token& stop = {});

} // namespace lanescope::runner
