// A module made of GPU source holds more than its author wrote: the helpers of headers and
// libraries, and clang's second copy of each OpenCL kernel. They stay in the module, so that every
// step is clang's, and are folded out of sight.
#pragma once

#include "core/explain/CallGraph.h"

#include <set>

namespace lanescope::explain {

/// The helpers, what only they call, and the copies that are no longer called. Empty unless the run
/// is of GPU source.
std::set<trace::SymbolId> foldedAt(const trace::Trace& trace, trace::StepIndex step);

/// Whether it is such a copy. Until it is inlined it holds the kernel's code, so it has a place in
/// the graph.
bool isSpareCopy(const trace::Trace& trace, const FunctionFacts* function);

/// The first step at which divergence means something in all of the user's functions. Before it,
/// `threadIdx` is a call and variables lie in memory, so nearly every value counts as divergent.
/// It is the input unless the run is of GPU source.
trace::StepIndex openingStep(const trace::Trace& trace);

} // namespace lanescope::explain
