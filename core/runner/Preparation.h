// From a file and the user's request to what an engine is given. This may run programs: lit, for a
// trusted suite's settings, and the stages that feed a compiler. So it may take a while.
#pragma once

#include "core/lit/RunLine.h"
#include "core/lit/Test.h"
#include "core/plan/Plan.h"

namespace lanescope::runner {

struct Preparation {
  std::vector<lit::RunLine> runLines;
  /// What the compiler reads: the file, or what earlier stages made of it.
  input::Input input;
  plan::Plan plan;
  /// If set, the input and plan are those of the file without its RUN lines.
  std::optional<plan::PlanError> error;
  /// For each plan of the sequel, its input. That has no name if the compiler before pipes it.
  std::vector<input::Input> sequelInputs;
};

/// With the user's own settings; see lit::settingsFor() for the rest.
lit::Context contextFor(const plan::Request& request, const std::stop_token& stop = {});

Preparation prepare(const input::Input& file, const plan::Request& request,
                    const std::stop_token& stop = {});

} // namespace lanescope::runner
