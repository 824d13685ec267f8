#include "core/explain/ControlFlow.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <unordered_map>

namespace lanescope::explain {
namespace {

using namespace trace;
using Graph = std::vector<std::vector<std::uint32_t>>;

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// Each node's immediate dominator from `root`, by the iteration of Cooper, Harvey and Kennedy.
std::vector<std::uint32_t> dominators(const Graph& successors, std::uint32_t root) {
  std::vector<std::uint32_t> postOrder;
  std::vector<std::uint32_t> number(successors.size(), none);
  Graph predecessors(successors.size());
  std::vector<std::pair<std::uint32_t, std::size_t>> path{{root, 0}};
  for (number[root] = 0; !path.empty();) {
    const std::uint32_t node = path.back().first;
    if (path.back().second == successors[node].size()) {
      number[node] = static_cast<std::uint32_t>(postOrder.size());
      postOrder.push_back(node);
      path.pop_back();
      continue;
    }
    const std::uint32_t next = successors[node][path.back().second++];
    predecessors[next].push_back(node);
    if (number[next] == none) {
      number[next] = 0;
      path.emplace_back(next, 0);
    }
  }

  std::vector<std::uint32_t> parent(successors.size(), none);
  parent[root] = root;
  for (bool changed = true; changed;) {
    changed = false;
    for (auto node = postOrder.rbegin() + 1; node != postOrder.rend(); ++node) {
      std::uint32_t common = none;
      for (std::uint32_t other : predecessors[*node]) {
        if (parent[other] == none)
          continue;
        while (common != none && other != common) {
          std::uint32_t& lower = number[other] < number[common] ? other : common;
          lower = parent[lower];
        }
        common = other;
      }
      changed = changed || parent[*node] != common;
      parent[*node] = common;
    }
  }
  return parent;
}

std::vector<std::uint32_t> postDominators(const Body& body, Graph reversed) {
  const auto exit = static_cast<std::uint32_t>(body.blocks.size());
  reversed.emplace_back();
  for (BlockIndex block = 0; block < exit; ++block)
    if (body.blocks[block].successors.empty())
      reversed[exit].push_back(block);
  return dominators(reversed, exit);
}

/// With a node of its own on each way out of the branch, a join is a block that only the branch
/// itself dominates. `goOn` says at which blocks the walk does not stop. Returns those that it
/// passed through, and the joins.
std::pair<std::vector<BlockIndex>, std::vector<BlockIndex>>
explore(const Body& body, BlockIndex branch, const std::function<bool(BlockIndex)>& goOn) {
  std::vector<BlockIndex> passed;
  std::vector<BlockIndex> joins;
  std::vector<BlockIndex> ways = body.blocks[branch].successors;
  std::ranges::sort(ways);
  ways.erase(std::ranges::unique(ways).begin(), ways.end());
  Graph graph(1 + ways.size());
  std::vector<BlockIndex> blocks(graph.size(), none);
  std::unordered_map<BlockIndex, std::uint32_t> nodes;
  const auto link = [&](std::uint32_t from, BlockIndex to) {
    const auto [entry, fresh] = nodes.try_emplace(to, graph.size());
    if (fresh) {
      graph.emplace_back();
      blocks.push_back(to);
    }
    graph[from].push_back(entry->second);
  };
  for (std::uint32_t way = 1; way <= ways.size(); ++way) {
    graph[0].push_back(way);
    link(way, ways[way - 1]);
  }
  for (auto node = static_cast<std::uint32_t>(1 + ways.size()); node < graph.size(); ++node) {
    const BlockIndex block = blocks[node];
    if (!goOn(block))
      continue;
    passed.push_back(block);
    if (block != branch)
      for (const BlockIndex successor : body.blocks[block].successors)
        link(node, successor);
  }

  const std::vector<std::uint32_t> parents = dominators(graph, 0);
  for (const auto& [block, node] : nodes)
    if (parents[node] == 0)
      joins.push_back(block);
  std::ranges::sort(passed);
  std::ranges::sort(joins);
  return {passed, joins};
}

} // namespace

ControlFlow::ControlFlow(const Body& body) {
  for (BlockIndex block = 0; block < body.blocks.size(); ++block)
    blockOf_.insert(blockOf_.end(), body.blocks[block].instructionCount, block);
  for (const Cycle& cycle : body.cycles)
    std::ranges::sort(cycleBlocks_.emplace_back(cycle.blocks));

  Graph predecessors(body.blocks.size());
  for (BlockIndex block = 0; block < body.blocks.size(); ++block)
    for (const BlockIndex successor : body.blocks[block].successors)
      predecessors[successor].push_back(block);
  const std::vector<std::uint32_t> after = postDominators(body, predecessors);
  for (BlockIndex block = 0; block < body.blocks.size(); ++block) {
    const Block& described = body.blocks[block];
    if (described.successors.size() < 2 ||
        body.instructions.at(terminatorOf(described)).uniformity != Uniformity::Divergent)
      continue;
    DivergentBranch& branch = branches_.emplace_back(DivergentBranch{block});
    if (after[block] < body.blocks.size())
      branch.reconvergence = after[block];
    std::tie(branch.region, branch.joins) =
        explore(body, block, [&](BlockIndex other) { return other != branch.reconvergence; });
    const auto inRegion = [&](BlockIndex other) {
      return std::ranges::binary_search(branch.region, other);
    };
    for (std::size_t cycle = 0; cycle < body.cycles.size(); ++cycle) {
      const auto outside = [&](BlockIndex other) { return !inCycle(cycle, other); };
      // Lanes that start a new iteration before the others have caught up may also leave before
      // them.
      const bool outOfStep = std::ranges::any_of(body.cycles[cycle].entries, inRegion);
      if (inCycle(cycle, block) && (outOfStep || outside(branch.reconvergence.value_or(block)) ||
                                    std::ranges::any_of(branch.region, outside)))
        branch.cyclesLeft.push_back(cycle);
    }
    // Past the reconvergence, a way can lead back into the region and join another there.
    const auto hasWayIn = [&](BlockIndex inside) {
      return std::ranges::any_of(predecessors[inside],
                                 [&](BlockIndex from) { return from != block && !inRegion(from); });
    };
    if (!body.cycles.empty() && std::ranges::any_of(branch.region, hasWayIn))
      branch.joins = explore(body, block, [](BlockIndex) { return true; }).second;
  }
}

const DivergentBranch* ControlFlow::branchAt(BlockIndex block) const {
  const auto found = std::ranges::lower_bound(branches_, block, {}, &DivergentBranch::block);
  return found != branches_.end() && found->block == block ? &*found : nullptr;
}

bool ControlFlow::inCycle(std::size_t cycle, BlockIndex block) const {
  return std::ranges::binary_search(cycleBlocks_.at(cycle), block);
}

} // namespace lanescope::explain
