// Follows an MLIR module from one dump to the next. Any dialect may be in it, so it is read by the
// printer's indentation and by the names that functions and modules go by.
#pragma once

#include "core/dump/Symbols.h"

namespace lanescope::dump {

/// `text` is the whole module, or one function or nested module of it. Returns the name of that.
std::string readMlir(std::string_view text, Symbols& symbols);

/// Each `assembly = "..."` of the module's binaries, with the name of its binary.
std::vector<std::pair<std::string, std::string>> embeddedAssembly(std::string_view text);

} // namespace lanescope::dump
