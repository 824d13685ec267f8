#include "core/explain/Divergence.h"

#include <algorithm>
#include <deque>
#include <span>
#include <unordered_map>

namespace lanescope::explain {

using namespace trace;

Divergence::Divergence(const Body& body)
    : body_(body), flow_(body), joiners_(body.blocks.size()), entanglers_(body.blocks.size()),
      leavers_(body.cycles.size()) {
  for (const DivergentBranch& branch : flow_.branches()) {
    for (const BlockIndex join : branch.joins)
      joiners_[join].push_back(branch.block);
    for (const std::size_t cycle : branch.cyclesLeft)
      leavers_[cycle].push_back(branch.block);
  }
  findDivergentCycles();
}

// Where lanes can enter an irreducible cycle at different blocks, LLVM calls all of it divergent.
// It does not say which cycles those are, but its verdicts do.
void Divergence::findDivergentCycles() {
  const auto allDivergent = [this](BlockIndex index) {
    const Block& block = body_.blocks[index];
    return std::ranges::all_of(
        std::span(body_.instructions).subspan(block.firstInstruction, block.instructionCount - 1),
        [](const Instruction& each) {
          return each.uniformity == Uniformity::Divergent || each.seed == Seed::AlwaysUniform;
        });
  };
  for (const Cycle& cycle : body_.cycles) {
    if (cycle.entries.size() < 2 || !std::ranges::all_of(cycle.blocks, allDivergent))
      continue;
    std::vector<BlockIndex> branches;
    for (const BlockIndex block : cycle.blocks)
      branches.insert(branches.end(), joiners_[block].begin(), joiners_[block].end());
    std::ranges::sort(branches);
    branches.erase(std::ranges::unique(branches).begin(), branches.end());
    for (const BlockIndex block : cycle.blocks)
      entanglers_[block].insert(entanglers_[block].end(), branches.begin(), branches.end());
  }
}

bool Divergence::isDivergent(ValueIndex value) const {
  const std::size_t arguments = body_.arguments.size();
  return (value < arguments
              ? body_.arguments[value].uniformity
              : body_.instructions.at(value - arguments).uniformity) == Uniformity::Divergent;
}

Seed Divergence::seedOf(ValueIndex value) const {
  const std::size_t arguments = body_.arguments.size();
  return value < arguments ? body_.arguments[value].seed
                           : body_.instructions.at(value - arguments).seed;
}

ValueIndex Divergence::valueOfBranch(BlockIndex block) const {
  return static_cast<ValueIndex>(body_.arguments.size()) + terminatorOf(body_.blocks[block]);
}

bool Divergence::isBranch(ValueIndex value) const {
  return value >= body_.arguments.size() && seedOf(value) == Seed::None &&
         value == valueOfBranch(
                      flow_.blockOf(static_cast<std::uint32_t>(value - body_.arguments.size())));
}

std::vector<std::pair<ChainLink, ValueIndex>> Divergence::causesOf(ValueIndex value,
                                                                   bool cautious) const {
  std::vector<std::pair<ChainLink, ValueIndex>> causes;
  const auto arguments = static_cast<ValueIndex>(body_.arguments.size());
  if (value < arguments)
    return causes;
  const Instruction& instruction = body_.instructions[value - arguments];
  const BlockIndex block = flow_.blockOf(value - arguments);
  const auto blame = [&](const std::vector<BlockIndex>& branches, Spread cause,
                         ValueIndex operand = 0) {
    for (const BlockIndex branch : branches)
      causes.emplace_back(ChainLink{value, cause, branch, operand}, valueOfBranch(branch));
  };

  for (const ValueIndex operand : instruction.operands)
    if (isDivergent(operand))
      causes.emplace_back(ChainLink{value, Spread::Operand}, operand);
  for (const ValueIndex operand : instruction.operands)
    for (std::size_t cycle = 0; operand >= arguments && cycle < leavers_.size(); ++cycle)
      if (!leavers_[cycle].empty() && flow_.inCycle(cycle, flow_.blockOf(operand - arguments)) &&
          !flow_.inCycle(cycle, block))
        blame(leavers_[cycle], Spread::Temporal, operand);
  if (instruction.choosesByEdge)
    blame(joiners_[block], Spread::Join);
  if (!isBranch(value))
    blame(entanglers_[block], Spread::Cycle);

  // Within cycles, above all irreducible ones, LLVM lets a branch reach further than its lanes do.
  for (std::size_t cycle = 0; cautious && cycle < body_.cycles.size(); ++cycle)
    for (const DivergentBranch& branch : flow_.branches()) {
      const auto inside = std::ranges::find_if(instruction.operands, [&](ValueIndex operand) {
        return operand >= arguments && flow_.inCycle(cycle, flow_.blockOf(operand - arguments));
      });
      ChainLink link{value, Spread::Join, branch.block, 0, true};
      if (flow_.inCycle(cycle, block) && body_.cycles[cycle].entries.size() > 1 && !isBranch(value))
        link.cause = Spread::Cycle;
      else if (!flow_.inCycle(cycle, block) && inside != instruction.operands.end())
        std::tie(link.cause, link.operand) = std::pair(Spread::Temporal, *inside);
      else if (!instruction.choosesByEdge)
        continue;
      if (flow_.inCycle(cycle, branch.block) || link.cause == Spread::Cycle)
        causes.emplace_back(link, valueOfBranch(branch.block));
    }
  return causes;
}

std::vector<ChainLink> Divergence::chainOf(ValueIndex value) const {
  if (!isDivergent(value))
    return {};
  std::vector<ChainLink> chain = search(value, false);
  return chain.empty() ? search(value, true) : chain;
}

std::vector<ChainLink> Divergence::search(ValueIndex value, bool cautious) const {
  // Breadth first. A branch adds no link, so its causes are looked at in its place.
  std::unordered_map<ValueIndex, ChainLink> reachedFrom;
  std::deque<ValueIndex> queue{value};
  for (; !queue.empty() && seedOf(queue.front()) != Seed::SourceOfDivergence; queue.pop_front()) {
    auto causes = causesOf(queue.front(), cautious);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows while it is read
    for (std::size_t i = 0; i < causes.size(); ++i) {
      const auto [link, cause] = causes[i];
      if (cause == value || !reachedFrom.try_emplace(cause, link).second)
        continue;
      if (!isBranch(cause))
        queue.push_back(cause);
      else
        for (const auto& ofBranch : causesOf(cause, cautious))
          causes.emplace_back(link, ofBranch.second);
    }
  }
  if (queue.empty())
    return {};
  std::vector<ChainLink> chain{{queue.front(), Spread::Source}};
  while (chain.back().value != value)
    chain.push_back(reachedFrom.at(chain.back().value));
  std::ranges::reverse(chain);
  return chain;
}

std::vector<ValueIndex> Divergence::taintedBy(ValueIndex value) const {
  std::vector<std::vector<ValueIndex>> effects(body_.arguments.size() + body_.instructions.size());
  for (ValueIndex each = 0; each < effects.size(); ++each)
    if (isDivergent(each))
      for (const auto& cause : causesOf(each))
        effects[cause.second].push_back(each);
  std::vector<bool> seen(effects.size());
  seen[value] = true;
  std::vector<ValueIndex> tainted{value};
  for (std::size_t next = 0; next < tainted.size(); ++next)
    for (const ValueIndex effect : effects[tainted[next]])
      if (!seen[effect]) {
        seen[effect] = true;
        tainted.push_back(effect);
      }
  tainted.erase(tainted.begin());
  std::ranges::sort(tainted);
  return tainted;
}

} // namespace lanescope::explain
