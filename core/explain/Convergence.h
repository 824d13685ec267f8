// A pass may copy or move any call that is not `convergent`. If such a call reaches a barrier or a
// shuffle all the same, lanes that met there no longer do, and no verifier objects.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::explain {

/// A warning for each step that copies or moves such a call.
std::vector<trace::Diagnostic> reviewConvergence(const trace::Trace& trace);

} // namespace lanescope::explain
