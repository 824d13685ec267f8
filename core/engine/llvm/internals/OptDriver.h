// opt's own main(), from an archive that LLVM installs without a header.
#pragma once

#include <functional>
#include <span>

namespace llvm {
class PassBuilder;
}

namespace lanescope::engine::internals {

/// `arguments` end in a null. `hook` gets opt's pass builder before the pipeline is parsed.
/// `beforeShutdown` is called once opt has written its result, while LLVM can still be used.
int runOpt(std::span<char*> arguments, const std::function<void(llvm::PassBuilder&)>& hook,
           std::function<void()> beforeShutdown);

} // namespace lanescope::engine::internals
