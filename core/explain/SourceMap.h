// Ties instructions at any step to the lines of GPU source that they were compiled from.
#pragma once

#include "core/explain/Lineage.h"

#include <map>
#include <unordered_map>

namespace lanescope::explain {

class SourceMap {
public:
  /// Empty unless the run is of GPU source.
  explicit SourceMap(const trace::Trace& trace);

  /// From 1; 0 if it is not known.
  int lineOf(trace::InstructionId instruction) const;
  /// In program order.
  std::vector<trace::InstructionId> instructionsOf(int line, Snapshot at) const;

  struct LineFacts {
    int instructions = 0;
    /// Divergent if any of its instructions is.
    trace::Uniformity uniformity = trace::Uniformity::Unknown;
    std::int64_t throughput = 0;
  };
  /// Over all functions. Past the optimiser, they are those of its last step.
  std::map<int, LineFacts> factsAt(trace::StepIndex step) const;

private:
  const trace::Trace& trace_;
  std::unordered_map<trace::InstructionId, int> lines_;
};

} // namespace lanescope::explain
