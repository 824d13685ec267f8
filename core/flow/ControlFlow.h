// Where the lanes of a wave part and meet again, worked out from a function's blocks.
//
// A function with n divergent exits has n regions of up to n blocks, so none is kept. Each question
// takes one walk, and those about a block walk back from it. "Branch" here always means one that
// LLVM calls divergent, and lists of blocks are sorted.
#pragma once

#include "core/flow/Dominators.h"
#include "core/trace/Body.h"

#include <span>

namespace lanescope::flow {

using Blocks = std::vector<trace::BlockIndex>;

class ControlFlow {
public:
  explicit ControlFlow(const trace::Body& body);

  const Blocks& branches() const { return branches_; }
  bool endsInBranch(trace::BlockIndex block) const;
  /// The first block that all ways pass through; none if they end apart.
  std::optional<trace::BlockIndex> reconvergenceOf(trace::BlockIndex branch) const;
  /// The blocks that some lanes may run without the others, because of any of these branches.
  Blocks regionOf(Blocks branches) const;
  /// The branches in whose region the block lies.
  Blocks controllersOf(trace::BlockIndex block) const;
  /// The branches because of which lanes can leave the cycle at different iterations.
  Blocks leaversOf(std::size_t cycle) const;

  const Graph& successors() const { return successors_; }
  const Graph& predecessors() const { return predecessors_; }
  trace::BlockIndex blockOf(std::uint32_t instruction) const { return blockOf_.at(instruction); }
  /// As positions in the body's cycles, the outermost first.
  std::span<const std::uint32_t> cyclesOf(trace::BlockIndex block) const {
    return cyclesOf_.at(block);
  }
  bool inCycle(std::size_t cycle, trace::BlockIndex block) const;

private:
  /// The least level on a way that has just left the block.
  using Way = std::pair<std::uint32_t, trace::BlockIndex>;

  void findPostDominators();
  Blocks branchesBefore(std::vector<Way> ways, std::optional<std::size_t> cycle) const;

  Graph successors_;
  Graph predecessors_;
  Graph cyclesOf_;
  std::vector<trace::Cycle> cycles_;
  Blocks blockOf_;
  Blocks branches_;
  Blocks reconvergences_;
  /// Depths in the post-dominator tree: a block's own, and that of its reconvergence. A way from a
  /// branch stays in its region for as long as each block's level is above the branch's floor.
  std::vector<std::uint32_t> levels_;
  std::vector<std::uint32_t> floors_;
};

inline std::uint32_t terminatorOf(const trace::Block& block) {
  return block.firstInstruction + block.instructionCount - 1;
}

/// Whether the block has a choice of successors, which LLVM calls divergent.
bool endsInBranch(const trace::Body& body, const trace::Block& block);

} // namespace lanescope::flow
