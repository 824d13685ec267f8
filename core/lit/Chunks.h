#pragma once

#include "core/lit/Interpreter.h"

namespace lanescope::lit {

/// The part of a split input, from 1, in which a RUN line's first failing check or unexpected
/// diagnostic lies. It is 0 if the line splits nothing, or says no place.
int chunkOfFailure(std::string_view test, const LineResult& run);

} // namespace lanescope::lit
