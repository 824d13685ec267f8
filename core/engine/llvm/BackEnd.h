// The way from a module that the timeline watches to assembly: LLVM's optimiser as MLIR tunes it,
// pass by pass, and then code generation as one step.
#pragma once

#include "core/engine/llvm/Timeline.h"

namespace lanescope::engine {

/// `level` is 0 to 3.
void optimise(llvm::Module& module, const MakeMachine& makeMachine, unsigned level,
              Timeline& timeline);

/// Records the step and returns the assembly. The module is of no use afterwards.
llvm::Expected<std::string> generateCode(llvm::Module& module, const MakeMachine& makeMachine,
                                         Timeline& timeline, trace::Writer& writer);

} // namespace lanescope::engine
