#include "core/flow/Joins.h"

#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::flow {

using trace::BlockIndex;
namespace {

/// Whether all ways from the block's dominator meet in it, outside any cycle. No branch between the
/// two has a later join, so a walk skips them, and n nested ifs take n steps and not n squared.
bool closesRegion(const ControlFlow& flow, BlockIndex dominator, BlockIndex block) {
  return flow.reconvergenceOf(dominator) == block && flow.cyclesOf(block).empty() &&
         flow.cyclesOf(dominator).empty();
}

} // namespace

Joins::Joins(const ControlFlow& flow) : flow_(flow), nodes_(flow.successors().size(), noNode) {
  if (!flow.branches().empty())
    dominators_ = findDominators(flow.successors(), 0);
}

/// Whether a way into the block comes round to the dominator without the blocks of the walk.
bool Joins::leadsBackTo(BlockIndex dominator, BlockIndex block) const {
  const auto around = flow_.cyclesOf(dominator);
  return block == dominator ||
         (nodes_[block] == noNode && !around.empty() && flow_.inCycle(around.front(), block));
}

// Against the flow, with the join as the root and a node of its own on each way into it, two such
// ways lead to just the blocks that only the root dominates.
Blocks Joins::branchesJoinedAt(BlockIndex join) {
  work::checkStop();
  const Blocks& waysIn = flow_.predecessors().at(join);
  if (waysIn.size() < 2 || flow_.branches().empty() || dominators_.parents[join] == noNode)
    return {};
  const BlockIndex dominator = dominators_.parents[join];
  const auto first = static_cast<std::uint32_t>(1 + waysIn.size());
  Graph graph(first);
  Blocks blocks;
  const auto link = [&](std::uint32_t from, BlockIndex to) {
    if (dominators_.parents[to] == noNode)
      return;
    if (nodes_[to] == noNode) {
      nodes_[to] = static_cast<std::uint32_t>(graph.size());
      graph.emplace_back();
      blocks.push_back(to);
    }
    graph[from].push_back(nodes_[to]);
  };
  for (std::uint32_t way = 1; way < first; ++way) {
    graph[0].push_back(way);
    link(way, waysIn[way - 1]);
  }
  for (std::uint32_t node = first; node < graph.size(); ++node) {
    const BlockIndex block = blocks[node - first];
    if (block == dominator || block == join)
      continue;
    if (closesRegion(flow_, dominators_.parents[block], block))
      link(node, dominators_.parents[block]);
    else
      for (const BlockIndex from : flow_.predecessors()[block])
        link(node, from);
  }
  for (const BlockIndex block : blocks)
    if (nodes_[dominator] != noNode &&
        std::ranges::any_of(flow_.successors()[block], [&](BlockIndex next) {
          return next != join && leadsBackTo(dominator, next);
        }))
      graph[nodes_[dominator]].push_back(nodes_[block]);

  Blocks branches;
  for (const BlockIndex block : blocks)
    if (flow_.endsInBranch(block))
      branches.push_back(block);
  if (!branches.empty()) {
    const DominatorTree tree = findDominators(graph, 0);
    std::erase_if(branches, [&](BlockIndex block) { return tree.parents[nodes_[block]] != 0; });
  }
  for (const BlockIndex block : blocks)
    nodes_[block] = noNode;
  std::ranges::sort(branches);
  return branches;
}

} // namespace lanescope::flow
