// A lit test that runs only the pass at fault, on the module as that pass found it.
#pragma once

#include "core/launch/Finding.h"
#include "core/runner/Case.h"

namespace lanescope::runner {

/// Whether the run ended in a pass, or at a step that failed.
bool canReproduce(const trace::Trace& trace);

/// For the back end, whose passes cannot be run singly, it is all of that.
Case caseOfFailure(const trace::Trace& trace, const plan::Plan& plan);
TestFile makeReproducer(const trace::Trace& trace);

/// For a `not-uniform` finding at that step. It fails for as long as LLVM calls the value uniform.
TestFile makeUniformityTest(const trace::Trace& trace, trace::StepIndex step,
                            const launch::Finding& finding);

} // namespace lanescope::runner
