// How many ops of each dialect an MLIR module has, along the timeline.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::explain {

class DialectCounts {
public:
  DialectCounts() = default;
  DialectCounts(const trace::Trace& trace, trace::ModuleId module);

  /// The module's input and the steps that changed it; none unless it is MLIR.
  const std::vector<trace::StepIndex>& steps() const { return steps_; }
  /// The position among steps() that holds at a step.
  std::size_t positionOf(trace::StepIndex step) const;
  /// In order of first appearance, each with a count for each of steps().
  const std::vector<std::pair<std::string, std::vector<std::int64_t>>>& dialects() const {
    return dialects_;
  }

private:
  std::vector<trace::StepIndex> steps_;
  std::vector<std::pair<std::string, std::vector<std::int64_t>>> dialects_;
};

} // namespace lanescope::explain
