// Sensible values for a kernel's parameters, from how it uses them.
#pragma once

#include "core/launch/Form.h"
#include "core/simulator/Program.h"

namespace llvm {
class Function;
}

namespace lanescope::engine {

/// `program` is the kernel's.
launch::Form formOf(const llvm::Function& kernel, const simulator::Program& program);

} // namespace lanescope::engine
