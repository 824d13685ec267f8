// One step of a run as a case of its own: the module before it, and its pass alone.
#pragma once

#include "core/runner/Case.h"

namespace lanescope::runner {

struct StepCase {
  Case alone;
  /// What its tool writes.
  std::string output;
  /// How it differs from the step, in a sentence; or nothing.
  std::string caveat;
};

/// Instrumentation is not told a pass's parameters, so the tool is asked to spell its pipeline.
/// Both block, and throw std::runtime_error.
StepCase caseOfStep(const trace::Trace& trace, const plan::Plan& plan, trace::StepIndex step,
                    const std::stop_token& stop);
/// With checks for the step's function, or for all if it has none.
TestFile testOfStep(const trace::Trace& trace, const plan::Plan& plan, trace::StepIndex step,
                    const std::stop_token& stop);

} // namespace lanescope::runner
