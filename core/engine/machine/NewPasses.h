// llc's `-passes`: machine passes under the new pass manager, on a file of MIR.
#pragma once

#include "core/engine/machine/BackEnd.h"
#include "core/engine/machine/CodeGenSteps.h"

namespace lanescope::engine {

/// Writes the resulting MIR to `out`.
llvm::Error runNewPasses(llvm::Module& module, llvm::TargetMachine& machine, const CodeGenJob& job,
                         CodeGenSteps& steps, llvm::raw_ostream& out);

} // namespace lanescope::engine
