#include "core/engine/llvm/Fatal.h"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>

namespace lanescope::engine {

using namespace llvm;

void onFatalError(HearFatal hear, function_ref<void()> work) {
  static HearFatal innermost;
  const HearFatal outer = std::exchange(innermost, hear);
  if (!outer)
    install_fatal_error_handler([](void*, const char* message, bool) { innermost(message); });
  work();
  innermost = outer;
  if (!outer)
    remove_fatal_error_handler();
}

std::optional<std::string> attempt(function_ref<void()> work, HearFatal hear) {
  static unsigned depth = 0;
  std::string reason = "a crash";
  bool finished = false;
  onFatalError(
      [&](const char* message) {
        reason = message;
        if (hear)
          hear(message);
        CrashRecoveryContext::GetCurrent()->HandleExit(1);
      },
      [&] {
        // Enabled only for now, since its handlers would otherwise stand in front of the driver's.
        const unsigned outer = depth++;
        CrashRecoveryContext::Enable();
        finished = CrashRecoveryContext().RunSafely(work);
        depth = outer;
        if (outer == 0)
          CrashRecoveryContext::Disable();
      });
  return finished ? std::nullopt : std::optional(reason);
}

} // namespace lanescope::engine
