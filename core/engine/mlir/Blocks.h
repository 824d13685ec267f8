// A function's control flow as one graph. A block is cut after each op that has regions, and the
// regions' blocks go between the two halves, joined as the op says that control passes.
#pragma once

#include "core/trace/Body.h"

#include <mlir/IR/Operation.h>

namespace lanescope::engine {

/// Where each printed op stands among the function's instructions.
using OpPositions = llvm::DenseMap<mlir::Operation*, std::uint32_t>;

/// In the order of their ops. None is empty.
std::vector<trace::Block> flattenBlocks(mlir::Operation* function, const OpPositions& positions,
                                        bool verified);

} // namespace lanescope::engine
