// The shell command that does what a run does, as it can be pasted at a prompt.
#pragma once

#include "core/runner/Preparation.h"

namespace lanescope::runner {

/// Empty where nothing is run. Where no file holds the input, the command does, on further lines.
std::string commandFor(const Preparation& ready);

} // namespace lanescope::runner
