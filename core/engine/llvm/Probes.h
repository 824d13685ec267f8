// Asks LLVM's Attributor what it makes of a module. It is run on a copy, since it cannot be
// watched from outside and must not touch the real run.
#pragma once

#include "core/engine/llvm/ModuleWatcher.h"

namespace lanescope::engine {

class Probes {
public:
  Probes(const llvm::Module& module, ModuleWatcher& watcher, trace::Writer& writer,
         Transcript& transcript, llvm::StringRef pipeline)
      : module_(module), watcher_(watcher), writer_(writer), transcript_(transcript),
        closedWorld_(pipeline.contains("amdgpu-attributor<closed-world")) {}

  /// Records where each indirect call can go, and which implicit arguments each pointer to them
  /// can reach, as things stand after `step`.
  void resolve(trace::StepIndex step);
  /// If the pass is built on the Attributor, records for `step` the final state of each function's
  /// abstract attributes. `scc` names the unit of a call graph pass.
  void recordStates(llvm::StringRef pass, llvm::StringRef scc, trace::StepIndex step);

private:
  const llvm::Module& module_;
  ModuleWatcher& watcher_;
  trace::Writer& writer_;
  Transcript& transcript_;
  /// Read from the pipeline, since instrumentation is not told a pass's parameters.
  bool closedWorld_;
  trace::StepIndex resolved_;
};

} // namespace lanescope::engine
