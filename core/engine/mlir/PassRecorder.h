// Turns the callbacks of MLIR's pass manager into steps and groups, for one module. Adaptors are
// not steps. The pass manager must run on one thread, so that steps have an order.
#pragma once

#include "core/engine/mlir/Messages.h"

namespace mlir {
class PassManager;
} // namespace mlir

namespace lanescope::engine {

struct MlirRun {
  Recording& recording;
  Messages messages{recording};
  std::vector<trace::Chunk> chunks;
  /// Whether the pass manager verifies after each pass, and the parser what it has read.
  bool verifies = true;
  /// How many more ops may be printed for the exact text of whole modules.
  std::size_t checkpointBudget = 200'000;
  bool loweringFailed = false;
};

/// To be called once the pipeline is complete.
void attachRecorder(mlir::PassManager& passes, MlirRun& run);

} // namespace lanescope::engine
