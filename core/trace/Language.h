#pragma once

#include <cstdint>

namespace lanescope::trace {

enum class Language : std::uint8_t { Llvm, Mlir, Mir, Asm };

} // namespace lanescope::trace
