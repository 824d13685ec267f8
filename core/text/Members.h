// Puts an MLIR module, or a file of assembly, together from its header and its members.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::text {

enum class Functions : std::uint8_t { Whole, FirstLine };

std::string joinMembers(const trace::Trace& trace, trace::StepIndex step, Functions functions);

} // namespace lanescope::text
