// The order in which lanes that have parted run a function's blocks, so that they meet again as
// LLVM's "Convergence and Uniformity" has it: every edge leads forwards, but those back to the
// header of a cycle. Those lead to the cycle's end, where its lanes gather for the next round, and
// what lies outside a cycle comes after that.
#pragma once

#include <llvm/IR/CycleInfo.h>

namespace lanescope::engine {

struct Station {
  const llvm::BasicBlock* block = nullptr;
  /// It is the end of the cycle that has this header, and not the block itself.
  bool isEndOfCycle = false;
};

/// Without the blocks that cannot be reached.
std::vector<Station> orderOf(const llvm::Function& function, const llvm::CycleInfo& cycles);

} // namespace lanescope::engine
