// A function's totals and calls, from the facts about its instructions.
#pragma once

#include "core/trace/Symbol.h"

#include <span>

namespace lanescope::flow {

/// `sites` are the positions of the instructions that call, in order.
std::vector<trace::Call> callsOf(const trace::Body& body, std::span<const std::uint32_t> sites);

/// For calls that were found in an earlier language: moves each first site to where it is now.
void placeCalls(std::vector<trace::Call>& calls, const trace::Body& body);

/// Of a function in LLVM IR, where each block ends in a terminator.
trace::Totals totalsOf(const trace::Body& body);

} // namespace lanescope::flow
