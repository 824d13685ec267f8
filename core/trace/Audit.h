// A saved trace may come from anyone. These check that its records refer to what exists, which the
// code that reads them takes for granted. All throw TraceError.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::trace {

void audit(const Trace& trace);
void audit(const Body& body, const Version& version);

} // namespace lanescope::trace
