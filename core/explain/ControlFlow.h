// Where the lanes of a wave part and meet again, worked out from a function's blocks.
#pragma once

#include "core/trace/Body.h"

namespace lanescope::explain {

/// A branch that LLVM calls divergent.
struct DivergentBranch {
  trace::BlockIndex block = 0;
  /// The first block that all ways pass through; none if they end apart.
  std::optional<trace::BlockIndex> reconvergence;
  /// The blocks that some lanes may run without the others, sorted.
  std::vector<trace::BlockIndex> region;
  /// The blocks that lanes can reach from the branch by ways that share no block, sorted.
  std::vector<trace::BlockIndex> joins;
  /// The cycles that lanes can leave at different iterations because of it, as positions in the
  /// body's.
  std::vector<std::size_t> cyclesLeft;
};

class ControlFlow {
public:
  explicit ControlFlow(const trace::Body& body);

  const std::vector<DivergentBranch>& branches() const { return branches_; }
  const DivergentBranch* branchAt(trace::BlockIndex block) const;
  trace::BlockIndex blockOf(std::uint32_t instruction) const { return blockOf_.at(instruction); }
  bool inCycle(std::size_t cycle, trace::BlockIndex block) const;

private:
  std::vector<DivergentBranch> branches_;
  std::vector<trace::BlockIndex> blockOf_;
  std::vector<std::vector<trace::BlockIndex>> cycleBlocks_;
};

inline std::uint32_t terminatorOf(const trace::Block& block) {
  return block.firstInstruction + block.instructionCount - 1;
}

} // namespace lanescope::explain
