// LLVM's options are static variables in its source files, and can be had only by their names.
// Each function here throws std::logic_error, naming the option, if LLVM no longer has it.
#pragma once

#include <llvm/Support/CommandLine.h>

namespace lanescope::engine::internals {

/// opt's -passes and -disable-verify. Only a program that holds opt's driver has them.
std::string pipelineOfOpt();
bool optVerifies();

/// Whether the Attributor prints each abstract attribute's final state.
llvm::cl::opt<bool>& attributorPrintsStates();

/// Whether the option is one of LLVM's library, which every tool has, and not one of opt's driver.
/// This alone does not throw.
bool isLibraryOption(llvm::StringRef name);

} // namespace lanescope::engine::internals
