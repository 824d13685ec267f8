// What limits a kernel's occupancy, and what would give it the next wave.
#pragma once

#include "core/explain/WhyResource.h"

namespace lanescope::explain {

/// `answer` has its value, and its first sentence.
void tellOccupancy(const trace::Trace& trace, const Usage& usage, ResourceAnswer& answer);

/// Where the most VGPRs that the allocator may use comes from. If the function spills, also what
/// would make room.
void tellRegisterCap(const trace::Trace& trace, const Usage& usage, Prose& prose);

} // namespace lanescope::explain
