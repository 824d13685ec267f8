// PTX has only virtual registers. NVIDIA's ptxas chooses the real ones, so where it is installed it
// is asked what each function takes.
#pragma once

#include "core/trace/Trace.h"

#include <functional>
#include <stop_token>

namespace lanescope::runner {

/// For a step of PTX. The result runs on any thread, and gives the functions' versions again with
/// their resources, or a warning. It is empty if there is no ptxas, or nothing to ask.
std::function<trace::Packet(const std::stop_token&)> askPtxas(const trace::Trace& trace,
                                                              trace::StepIndex step);

} // namespace lanescope::runner
