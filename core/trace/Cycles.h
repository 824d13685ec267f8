#pragma once

#include "core/trace/Body.h"

namespace lanescope::trace {

/// For a language whose compiler does not tell: one loop for each block that a back edge leads to.
std::vector<Cycle> findLoops(const std::vector<Block>& blocks);

} // namespace lanescope::trace
