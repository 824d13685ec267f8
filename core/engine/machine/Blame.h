// Finds the instruction that an error of the back end is about. LLVM's messages name a node of the
// selection graph, an intrinsic or a machine instruction, and seldom what the user wrote.
#pragma once

#include "core/engine/machine/CodeGenSteps.h"

namespace lanescope::engine {

/// To be called while the function that failed is still there. `instruction` is the one that LLVM
/// named, or null.
trace::Diagnostic blame(llvm::StringRef message, const llvm::Instruction* instruction,
                        CodeGenSteps& steps, const trace::Writer& writer);

} // namespace lanescope::engine
