// The few steps of a long pipeline that mattered most to one function.
#pragma once

#include "core/explain/Prose.h"
#include "core/trace/Trace.h"

namespace lanescope::explain {

struct KeyStep {
  trace::StepIndex step;
  /// Such as "put 5 variables in registers; 60 → 21 instructions".
  std::string phrase;
};

/// In order. They are weighed by the share of the function's size, cost, divergent branches and
/// registers that they changed, and by the loops and calls that they did away with.
std::vector<KeyStep> keyStepsOf(const trace::Trace& trace, trace::SymbolId function);

/// Says nothing where the function has so few steps that the timeline is the overview.
void tellOverview(const trace::Trace& trace, trace::SymbolId function, Prose& prose);

} // namespace lanescope::explain
