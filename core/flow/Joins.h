// A block is a join of a branch if lanes can get there from the branch by ways that share no block.
#pragma once

#include "core/flow/ControlFlow.h"

namespace lanescope::flow {

class Joins {
public:
  /// `flow` must outlive it.
  explicit Joins(const ControlFlow& flow);

  /// The divergent branches of which the block is a join. It takes a walk back from the block as
  /// far as its dominator.
  Blocks branchesJoinedAt(trace::BlockIndex join);

private:
  bool leadsBackTo(trace::BlockIndex dominator, trace::BlockIndex block) const;

  const ControlFlow& flow_;
  DominatorTree dominators_;
  /// During a walk, each block's node in it.
  std::vector<std::uint32_t> nodes_;
};

} // namespace lanescope::flow
