#include "core/engine/llvm/internals/OptDriver.h"

#include <llvm/ADT/ArrayRef.h>

extern "C" int optMain(int argc, char** argv,
                       llvm::ArrayRef<std::function<void(llvm::PassBuilder&)>> callbacks);

namespace lanescope::engine::internals {
namespace {

std::function<void()> lastAct;

} // namespace

// The linker's --wrap sends optMain's call of ~InitLLVM to leaveDriver().
// NOLINTBEGIN(misc-use-internal-linkage): the linker must see them
void shutDown(void* initialised) asm("__real_" LANESCOPE_SHUTDOWN);
void leaveDriver(void* initialised) asm("__wrap_" LANESCOPE_SHUTDOWN);
// NOLINTEND(misc-use-internal-linkage)

void leaveDriver(void* initialised) {
  lastAct();
  shutDown(initialised);
}

int runOpt(std::span<char*> arguments, const std::function<void(llvm::PassBuilder&)>& hook,
           std::function<void()> beforeShutdown) {
  lastAct = std::move(beforeShutdown);
  return optMain(static_cast<int>(arguments.size()) - 1, arguments.data(), hook);
}

} // namespace lanescope::engine::internals
