// A lit test that runs only the pass at fault, on the module as that pass found it.
#pragma once

#include "core/launch/Finding.h"
#include "core/trace/Trace.h"

#include <string>

namespace lanescope::runner {

struct Reproducer {
  /// `.ll` or `.mlir`.
  std::string suffix;
  std::string text;
};

/// Whether the run ended in a pass, or at a step that failed.
bool canReproduce(const trace::Trace& trace);
Reproducer makeReproducer(const trace::Trace& trace);

/// For a `not-uniform` finding at that step. It fails for as long as LLVM calls the value uniform.
Reproducer makeUniformityTest(const trace::Trace& trace, trace::StepIndex step,
                              const launch::Finding& finding);

} // namespace lanescope::runner
