#include "core/flow/ControlFlow.h"

#include "core/work/Stop.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <unordered_set>

namespace lanescope::flow {

using namespace trace;

bool endsInBranch(const Body& body, const Block& block) {
  return block.successors.size() > 1 && block.instructionCount > 0 &&
         body.instructions.at(terminatorOf(block)).uniformity == Uniformity::Divergent;
}

ControlFlow::ControlFlow(const Body& body)
    : predecessors_(body.blocks.size()), cyclesOf_(body.blocks.size()), cycles_(body.cycles) {
  for (BlockIndex block = 0; block < body.blocks.size(); ++block) {
    const Block& described = body.blocks[block];
    blockOf_.insert(blockOf_.end(), described.instructionCount, block);
    for (const BlockIndex successor : successors_.emplace_back(described.successors))
      if (predecessors_[successor].empty() || predecessors_[successor].back() != block)
        predecessors_[successor].push_back(block);
    if (flow::endsInBranch(body, described))
      branches_.push_back(block);
  }
  for (std::uint32_t cycle = 0; cycle < cycles_.size(); ++cycle)
    for (const BlockIndex block : cycles_[cycle].blocks)
      cyclesOf_[block].push_back(cycle);
  findPostDominators();
}

void ControlFlow::findPostDominators() {
  const auto exit = static_cast<std::uint32_t>(successors_.size());
  Graph reversed = predecessors_;
  reversed.emplace_back();
  Blocks blockOfNode(reversed.size());
  std::iota(blockOfNode.begin(), blockOfNode.end(), 0U);
  std::vector<std::uint32_t> wayIn = blockOfNode;
  for (BlockIndex block = 0; block < exit; ++block)
    if (successors_[block].empty())
      reversed[exit].push_back(block);

  // Lanes meet again in an endless loop too. It is taken to have a way out just before its entry.
  for (std::uint32_t index = 0; index < cycles_.size(); ++index) {
    const Cycle& cycle = cycles_[index];
    const auto staysInside = [&](BlockIndex block) {
      return cyclesOf_[block].front() == index &&
             std::ranges::all_of(successors_[block],
                                 [&](BlockIndex next) { return inCycle(index, next); });
    };
    if (cycle.entries.empty() || !std::ranges::all_of(cycle.blocks, staysInside))
      continue;
    const BlockIndex entry = cycle.entries.front();
    wayIn[entry] = static_cast<std::uint32_t>(reversed.size());
    blockOfNode.push_back(entry);
    reversed.push_back(predecessors_[entry]);
    reversed[entry] = {wayIn[entry]};
    reversed[exit].push_back(wayIn[entry]);
  }

  const DominatorTree tree = findDominators(reversed, exit);
  for (BlockIndex block = 0; block < exit; ++block) {
    const std::uint32_t parent = tree.parents[block] == noNode ? exit : tree.parents[block];
    reconvergences_.push_back(blockOfNode[parent]);
    levels_.push_back(tree.depths[wayIn[block]]);
    floors_.push_back(tree.depths[parent]);
  }
}

bool ControlFlow::endsInBranch(BlockIndex block) const {
  return std::ranges::binary_search(branches_, block);
}

std::optional<BlockIndex> ControlFlow::reconvergenceOf(BlockIndex branch) const {
  const BlockIndex block = reconvergences_.at(branch);
  return block < successors_.size() ? std::optional(block) : std::nullopt;
}

Blocks ControlFlow::regionOf(Blocks branches) const {
  // With the widest first, all that lies beyond a block that has been seen has been seen too.
  std::ranges::sort(branches, {}, [this](BlockIndex branch) { return floors_.at(branch); });
  std::vector<bool> seen(successors_.size());
  Blocks region;
  Blocks pending;
  for (const BlockIndex branch : branches)
    for (pending.push_back(branch); !pending.empty();) {
      const BlockIndex block = pending.back();
      pending.pop_back();
      for (const BlockIndex next : successors_[block])
        if (levels_[next] > floors_[branch] && !seen[next]) {
          seen[next] = true;
          region.push_back(next);
          pending.push_back(next);
        }
    }
  std::ranges::sort(region);
  return region;
}

/// Follows the ways backwards, the highest first, and finds the branches that they leave without
/// having passed their reconvergence.
Blocks ControlFlow::branchesBefore(std::vector<Way> ways, std::optional<std::size_t> cycle) const {
  work::checkStop();
  std::unordered_set<BlockIndex> seen;
  Blocks found;
  for (std::priority_queue<Way> pending({}, std::move(ways)); !pending.empty();) {
    const auto [lowest, block] = pending.top();
    pending.pop();
    if ((cycle && !inCycle(*cycle, block)) || !seen.insert(block).second)
      continue;
    if (lowest > floors_[block] && endsInBranch(block))
      found.push_back(block);
    for (const BlockIndex from : predecessors_[block])
      pending.emplace(std::min(lowest, levels_[block]), from);
  }
  std::ranges::sort(found);
  return found;
}

Blocks ControlFlow::controllersOf(BlockIndex block) const {
  std::vector<Way> ways;
  for (const BlockIndex from : predecessors_.at(block))
    ways.emplace_back(levels_[block], from);
  return branchesBefore(std::move(ways), std::nullopt);
}

Blocks ControlFlow::leaversOf(std::size_t cycle) const {
  std::vector<Way> ways;
  for (const BlockIndex block : cycles_.at(cycle).blocks)
    if (!std::ranges::all_of(successors_[block],
                             [&](BlockIndex next) { return inCycle(cycle, next); }))
      ways.emplace_back(noNode, block);
  // Lanes that start a new iteration before the others have caught up may also leave before them.
  for (const BlockIndex entry : cycles_[cycle].entries)
    for (const BlockIndex from : predecessors_[entry])
      ways.emplace_back(levels_[entry], from);
  return branchesBefore(std::move(ways), cycle);
}

bool ControlFlow::inCycle(std::size_t cycle, BlockIndex block) const {
  return std::ranges::binary_search(cyclesOf_.at(block), cycle);
}

} // namespace lanescope::flow
