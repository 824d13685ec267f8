#include "core/engine/decoder/BlockOrder.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>

namespace lanescope::engine {

using namespace llvm;

namespace {

/// Of the cycles directly in `outer`, the one that holds the block; or null.
const Cycle* innerCycleOf(const BasicBlock* block, const Cycle* outer, const CycleInfo& cycles) {
  const Cycle* cycle = cycles.getCycle(block);
  while (cycle && cycle != outer && cycle->getParentCycle() != outer)
    cycle = cycle->getParentCycle();
  return cycle == outer ? nullptr : cycle;
}

/// Of a cycle, or with null of the whole function. An inner cycle counts as its header.
void addInOrder(const BasicBlock* first, const Cycle* outer, const CycleInfo& cycles,
                std::vector<Station>& stations) {
  std::vector<const BasicBlock*> finished;
  DenseSet<const BasicBlock*> seen;
  std::vector<std::pair<const BasicBlock*, bool>> stack{{first, false}};
  while (!stack.empty()) {
    const auto [node, isDone] = stack.back();
    stack.pop_back();
    if (isDone)
      finished.push_back(node);
    if (isDone || !seen.insert(node).second)
      continue;
    stack.emplace_back(node, true);
    const auto follow = [&](const BasicBlock* from) {
      for (const BasicBlock* next : successors(from))
        if (!outer || outer->contains(next)) {
          const Cycle* inner = innerCycleOf(next, outer, cycles);
          stack.emplace_back(inner ? inner->getHeader() : next, false);
        }
    };
    if (const Cycle* inner = innerCycleOf(node, outer, cycles))
      for_each(inner->blocks(), follow);
    else
      follow(node);
  }
  for (const BasicBlock* node : reverse(finished))
    if (const Cycle* inner = innerCycleOf(node, outer, cycles)) {
      addInOrder(node, inner, cycles, stations);
      stations.push_back({node, true});
    } else {
      stations.push_back({node});
    }
}

} // namespace

std::vector<Station> orderOf(const Function& function, const CycleInfo& cycles) {
  std::vector<Station> stations;
  addInOrder(&function.getEntryBlock(), nullptr, cycles, stations);
  return stations;
}

} // namespace lanescope::engine
