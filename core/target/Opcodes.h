// What sort of work an instruction is, for the mix of a function.
#pragma once

#include <string>

namespace lanescope::target {

/// `mnemonic` is in lower case. AMDGCN's go by the unit that runs them, such as "vector memory",
/// and any other by its first word.
std::string sortOf(std::string_view mnemonic);

} // namespace lanescope::target
