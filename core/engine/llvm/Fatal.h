// LLVM ends the process at a fatal error. These two have a say in that, and may nest.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <string>

namespace lanescope::engine {

using HearFatal = llvm::function_ref<void(const char* message)>;

/// `hear` is called while all that LLVM was working on is still there.
void onFatalError(HearFatal hear, llvm::function_ref<void()> work);

/// Runs `work` and lives through its crash or fatal error. Returns what went wrong, if anything.
std::optional<std::string> attempt(llvm::function_ref<void()> work, HearFatal hear = nullptr);

} // namespace lanescope::engine
