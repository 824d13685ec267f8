#include "core/flow/Cycles.h"

#include "core/work/Stop.h"

#include <map>
#include <set>

namespace lanescope::flow {

using namespace trace;

std::vector<Cycle> findLoops(const std::vector<Block>& blocks) {
  // Times of entering and leaving in a depth-first walk. Zero is not yet.
  std::vector<std::pair<std::size_t, std::size_t>> times(blocks.size());
  std::vector<std::vector<BlockIndex>> predecessors(blocks.size());
  std::map<std::pair<std::size_t, BlockIndex>, std::vector<BlockIndex>> latches;
  std::vector<std::pair<BlockIndex, std::size_t>> path;
  std::size_t now = 0;
  const auto enter = [&](BlockIndex block) {
    times[block].first = ++now;
    path.emplace_back(block, 0);
  };
  if (!blocks.empty())
    enter(0);
  while (!path.empty()) {
    const BlockIndex block = path.back().first;
    if (path.back().second == blocks[block].successors.size()) {
      times[block].second = ++now;
      path.pop_back();
      continue;
    }
    const BlockIndex successor = blocks[block].successors[path.back().second++];
    predecessors[successor].push_back(block);
    if (times[successor].first == 0)
      enter(successor);
    else if (times[successor].second == 0)
      latches[{times[successor].first, successor}].push_back(block);
  }

  std::vector<Cycle> loops;
  for (auto& [key, pending] : latches) {
    work::checkStop();
    const BlockIndex header = key.second;
    std::set<BlockIndex> inside{header};
    while (!pending.empty()) {
      const BlockIndex block = pending.back();
      pending.pop_back();
      if (times[block].first > times[header].first && times[block].second < times[header].second &&
          inside.insert(block).second)
        pending.insert(pending.end(), predecessors[block].begin(), predecessors[block].end());
    }
    loops.push_back({{header}, {inside.begin(), inside.end()}});
  }
  return loops;
}

std::vector<std::uint32_t> loopDepthsOf(const trace::Body& body) {
  std::vector<std::uint32_t> ofBlocks(body.blocks.size());
  for (const trace::Cycle& cycle : body.cycles)
    for (const trace::BlockIndex block : cycle.blocks)
      ++ofBlocks.at(block);
  std::vector<std::uint32_t> depths;
  for (std::size_t block = 0; block < ofBlocks.size(); ++block)
    depths.insert(depths.end(), body.blocks[block].instructionCount, ofBlocks[block]);
  return depths;
}

} // namespace lanescope::flow
