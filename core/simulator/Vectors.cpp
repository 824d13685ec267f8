#include "core/simulator/Vectors.h"

#include <cstdlib>

namespace lanescope::simulator {

VectorUnit vectorUnit() {
  static const VectorUnit unit = [] {
#ifdef __x86_64__
    const char* const named = std::getenv("LANESCOPE_VECTORS");
    const std::string_view wish = named ? named : "";
    if (wish != "plain" && __builtin_cpu_supports("x86-64-v3"))
      return wish != "avx2" && __builtin_cpu_supports("x86-64-v4") ? VectorUnit::Avx512
                                                                   : VectorUnit::Avx2;
#endif
    return VectorUnit::Plain;
  }();
  return unit;
}

} // namespace lanescope::simulator
