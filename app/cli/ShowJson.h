#pragma once

#include "app/cli/Json.h"
#include "core/explain/CallGraph.h"

namespace lanescope::app {

/// The whole output of `show --json`. `step` is not valid if the run recorded none.
void printFunctionsAsJson(const trace::Trace& trace, trace::StepIndex step,
                          std::span<const explain::FunctionFacts> functions);

} // namespace lanescope::app
