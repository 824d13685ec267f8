#pragma once

#include "core/trace/Body.h"

namespace lanescope::flow {

/// For a language whose compiler does not tell: one loop for each block that a back edge leads to.
std::vector<trace::Cycle> findLoops(const std::vector<trace::Block>& blocks);

/// For each instruction, how many cycles are around it.
std::vector<std::uint32_t> loopDepthsOf(const trace::Body& body);

} // namespace lanescope::flow
