// LLVM's optimiser on a module that the timeline watches, with the sources of its instructions.
#pragma once

#include "core/engine/llvm/Timeline.h"

namespace lanescope::engine {

/// As MLIR tunes it, pass by pass. `level` is 0 to 3.
void optimise(llvm::Module& module, const MakeMachine& makeMachine, unsigned level,
              Timeline& timeline);

/// Runs the pipeline on a shadow of the watched module, so that the real run finds the sources of
/// its instructions. What is inlined from a function that is not `written` has the call as its
/// source.
void learnSources(const llvm::Module& module, const MakeMachine& makeMachine,
                  llvm::StringRef pipeline, const std::set<std::string, std::less<>>& written,
                  Timeline& timeline);

} // namespace lanescope::engine
