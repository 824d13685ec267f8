// Preloaded into a confined tool. The loader has mapped all of the tool's libraries by the time
// that it runs this, so from here on the kernel can refuse new code.
#include "core/sandbox/Confinement.h"

namespace {

[[gnu::constructor]] void guard() {
  lanescope::sandbox::forbidNewCode();
}

} // namespace
