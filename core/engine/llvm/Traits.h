// Finds, in a function's code, the things that interprocedural passes look for.
#pragma once

#include "core/engine/llvm/Printer.h"

namespace lanescope::engine {

std::vector<trace::Trait> findTraits(const llvm::Function& function, const SymbolOf& symbolOf);

} // namespace lanescope::engine
