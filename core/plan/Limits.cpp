#include "core/plan/Limits.h"

#include <unistd.h>

namespace lanescope::plan {

int defaultMemoryMiB() {
  return static_cast<int>((sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20) * 3 / 4);
}

} // namespace lanescope::plan
