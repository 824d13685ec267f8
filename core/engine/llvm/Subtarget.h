// Asks LLVM's own tables what a CPU has.
#pragma once

#include "core/trace/Symbol.h"

namespace llvm {
class MCSubtargetInfo;
}

namespace lanescope::engine {

trace::Target describe(const llvm::MCSubtargetInfo& subtarget);

/// For a function that is known only by its text. What LLVM does not know of these is ignored.
trace::Target describeCpu(const std::string& triple, const std::string& cpu,
                          const std::string& features);

} // namespace lanescope::engine
