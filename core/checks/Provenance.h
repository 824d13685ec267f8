// From a line of a tool's output to the place in the recorded run that it speaks of.
#pragma once

#include "core/explain/Prose.h"
#include "core/trace/Trace.h"

#include <span>

namespace lanescope::checks {

/// The step that printed the line or last changed it, with its function and instruction where it
/// has them. `trace` must be of the run that gave the output.
explain::Link provenanceOf(const trace::Trace& trace, std::span<const std::string_view> output,
                           int line);

/// The function, at the last step that gave it the attribute or took that away, or else the last.
explain::Link provenanceOf(const trace::Trace& trace, const std::string& function,
                           const std::string& attribute);

} // namespace lanescope::checks
