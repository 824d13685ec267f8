// Finds the first step after which a program's launches do something else: leave other memory,
// print other lines, or have other kinds of finding.
#pragma once

#include "core/runner/Replaying.h"
#include "core/runs/Verdict.h"

namespace lanescope::runner {

/// `execution` ran at the first step to try, and `at.step` is the last. `onStep` is told each that
/// is run. Throws std::runtime_error if nothing can be compared.
runs::Verdict bisect(const runs::Execution& execution, const ReplayStep& at,
                     const std::function<void(trace::StepIndex)>& onStep);

} // namespace lanescope::runner
