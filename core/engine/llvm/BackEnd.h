// The way from a module that the timeline watches to assembly: LLVM's optimiser as MLIR tunes it,
// pass by pass, and then code generation. That runs under the legacy pass manager, which has no
// hooks, so its steps are read from its dumps.
#pragma once

#include "core/dump/Recorder.h"
#include "core/engine/llvm/Timeline.h"

namespace lanescope::engine {

/// `level` is 0 to 3.
void optimise(llvm::Module& module, const MakeMachine& makeMachine, unsigned level,
              Timeline& timeline);

/// Runs the pipeline on a shadow of the watched module, so that the real run finds the sources of
/// its instructions. What is inlined from a function that is not `written` has the call as its
/// source.
void learnSources(const llvm::Module& module, const MakeMachine& makeMachine,
                  llvm::StringRef pipeline, const std::set<std::string, std::less<>>& written,
                  Timeline& timeline);

class BackEnd {
public:
  /// Takes what it needs of the watched module as the optimiser has left it.
  BackEnd(const llvm::Module& module, Timeline& timeline, Recording& recording);

  /// Records the steps and returns the assembly. `module` is the watched one or a copy, and is of
  /// no use afterwards.
  llvm::Expected<std::string> generate(llvm::Module& module, const MakeMachine& makeMachine);

private:
  Recording& recording_;
  trace::Step step_;
  std::vector<dump::Recorder::Known> known_;
  std::string text_;
  Shadow shadow_;
};

} // namespace lanescope::engine
