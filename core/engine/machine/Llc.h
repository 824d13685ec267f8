// llc's driver, which LLVM installs only as a program: its own flags, and how it reads a module and
// makes a target machine.
#pragma once

#include "core/engine/Serve.h"

#include <llvm/Target/TargetMachine.h>

namespace lanescope::engine {

/// Returns an exit status. Nothing, and nothing done, if a flag is one that only the real llc has.
std::optional<int> recordLlc(Task& task);

/// By the flags that LLVM has parsed.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> makeAsLlc(const std::string& triple,
                                                               const Task& task, unsigned level);

} // namespace lanescope::engine
