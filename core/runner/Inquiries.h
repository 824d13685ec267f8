// Asks our own engine why an optimisation did not happen or what a cost depends on, and joins its
// answer to what the run itself did. It blocks.
#pragma once

#include "core/explain/Lineage.h"
#include "core/explain/Prose.h"

#include <stop_token>

namespace lanescope::runner {

/// Of a function in LLVM IR.
struct Wonder {
  /// Why it is still a loop, a call, an alloca or a flat pointer, if it is one.
  explain::ValueRef missed;
  /// The same of all that a line of GPU source has left.
  int line = 0;
  trace::InstructionId cost;
};

struct Explanation {
  /// "cost", "unroll", "vectorize", "inline", "promote" or "address-space".
  std::string_view topic;
  /// "blocked", "possible" or "unknown"; or "done" for a loop that the run has dealt with.
  std::string_view verdict;
  /// The values or functions that are in the way, or that a cost depends on.
  std::vector<std::string> because;
  /// A change that let it happen on a copy; or nothing.
  std::string remedy;
  /// It starts with a heading.
  explain::Prose prose;
};

/// Throws std::runtime_error if the engine fails.
std::vector<Explanation> inquire(const trace::Trace& trace, explain::Snapshot at,
                                 const Wonder& wonder, const std::stop_token& stop);

} // namespace lanescope::runner
