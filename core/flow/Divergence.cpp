#include "core/flow/Divergence.h"

#include "core/work/Stop.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <set>
#include <unordered_map>

namespace lanescope::flow {
namespace {

using namespace trace;

/// What the nodes that are `reached` lead to, but for those that `bars` holds of.
std::vector<bool> spread(const Graph& effects, std::vector<bool> reached, const auto& bars) {
  reached.resize(effects.size());
  std::vector<std::uint32_t> pending;
  for (std::uint32_t node = 0; node < reached.size(); ++node)
    if (reached[node])
      pending.push_back(node);
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    for (const std::uint32_t effect : effects[node])
      if (!reached[effect] && !bars(effect)) {
        reached[effect] = true;
        pending.push_back(effect);
      }
  }
  return reached;
}

std::vector<bool> spread(const Graph& effects, std::vector<bool> reached) {
  return spread(effects, std::move(reached), [](std::uint32_t) { return false; });
}

bool isIrreducible(const Cycle& cycle) {
  return cycle.entries.size() > 1;
}

} // namespace

Divergence::Divergence(const Body& body, std::vector<Seed> knownSeeds)
    : body_(body), knownSeeds_(std::move(knownSeeds)), flow_(body) {
  if (!knownSeeds_.empty() && !realOperandsExplainAll())
    findCaution();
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

Seed Divergence::knownSeedOf(ValueIndex value) const {
  return knownSeeds_.empty() ? seedOf(value) : knownSeeds_.at(value);
}

ValueIndex Divergence::valueOfBranch(BlockIndex block) const {
  return static_cast<ValueIndex>(body_.arguments.size()) + terminatorOf(body_.blocks.at(block));
}

bool Divergence::isBranch(ValueIndex value) const {
  return value >= body_.arguments.size() && seedOf(value) == Seed::None &&
         value == valueOfBranch(
                      flow_.blockOf(static_cast<std::uint32_t>(value - body_.arguments.size())));
}

Blocks Divergence::withoutCaution(Blocks branches) const {
  std::erase_if(branches, [this](BlockIndex block) { return isOnlyCaution(valueOfBranch(block)); });
  return branches;
}

Blocks Divergence::branchesJoinedAt(BlockIndex join) const {
  return (joins_ ? *joins_ : joins_.emplace(flow_)).branchesJoinedAt(join);
}

// Where lanes can enter an irreducible cycle at different blocks, LLVM calls all of it divergent.
// It does not say which cycles those are, but its verdicts do.
Blocks Divergence::findEntangling(const Cycle& cycle) const {
  const auto allDivergent = [this](BlockIndex index) {
    const Block& block = body_.blocks[index];
    return std::ranges::all_of(
        std::span(body_.instructions)
            .subspan(block.firstInstruction, std::max(block.instructionCount, 1U) - 1),
        [](const Instruction& each) {
          return each.uniformity == Uniformity::Divergent || each.seed == Seed::AlwaysUniform;
        });
  };
  std::set<BlockIndex> branches;
  if (std::ranges::all_of(cycle.blocks, allDivergent))
    for (const BlockIndex block : cycle.blocks)
      std::ranges::copy(branchesJoinedAt(block), std::inserter(branches, branches.end()));
  return {branches.begin(), branches.end()};
}

const Blocks& Divergence::branchesOf(Group group) const {
  using enum Group::Kind;
  if (const auto known = groups_.find(group); known != groups_.end())
    return known->second;
  Blocks branches = group.kind == Joined       ? branchesJoinedAt(group.of)
                    : group.kind == Leaving    ? flow_.leaversOf(group.of)
                    : group.kind == Entangling ? findEntangling(body_.cycles[group.of])
                    : group.kind == InCycle    ? body_.cycles[group.of].blocks
                                               : flow_.branches();
  std::erase_if(branches, [&](BlockIndex block) {
    return !flow_.endsInBranch(block) ||
           (group.kind == InAnyCycle && flow_.cyclesOf(block).empty());
  });
  return groups_[group] = std::move(branches);
}

std::vector<Divergence::Cause> Divergence::causesOf(ValueIndex value, Reach reach) const {
  using enum Group::Kind;
  work::checkStop();
  std::vector<Cause> causes;
  const auto arguments = static_cast<ValueIndex>(body_.arguments.size());
  if (value < arguments)
    return causes;
  const Instruction& instruction = body_.instructions[value - arguments];
  const BlockIndex block = flow_.blockOf(value - arguments);
  for (const ValueIndex operand : instruction.operands)
    if (isDivergent(operand))
      causes.push_back({{value, Spread::Operand, 0, operand}});

  const auto blameBranches = [&](bool widened) {
    const auto blame = [&](Spread cause, Group group, ValueIndex operand = 0) {
      causes.push_back({{value, cause, 0, operand, widened}, group});
    };
    for (const ValueIndex operand : instruction.operands) {
      if (operand < arguments)
        continue;
      const auto around = flow_.cyclesOf(flow_.blockOf(operand - arguments));
      const auto left = std::ranges::partition_point(
          around, [&](std::uint32_t cycle) { return flow_.inCycle(cycle, block); });
      for (const std::uint32_t cycle : std::ranges::subrange(left, around.end()))
        blame(Spread::Temporal, {widened ? InCycle : Leaving, cycle}, operand);
    }
    if (instruction.choosesByEdge)
      blame(Spread::Join, widened ? Group{InAnyCycle} : Group{Joined, block});
    for (const std::uint32_t cycle : flow_.cyclesOf(block))
      if (isIrreducible(body_.cycles[cycle]) && !isBranch(value))
        blame(Spread::Cycle, widened ? Group{All} : Group{Entangling, cycle});
  };
  blameBranches(false);
  // Within cycles, above all irreducible ones, LLVM lets a branch reach further than its lanes do.
  if (reach == Reach::Widened)
    blameBranches(true);
  return causes;
}

std::vector<ChainLink> Divergence::chainOf(ValueIndex value) const {
  std::vector<ChainLink> chain;
  for (const bool real : {true, false})
    for (const Reach reach : {Reach::Exact, Reach::Widened})
      if (chain.empty() && isDivergent(value) && !(real && isOnlyCaution(value)))
        chain = search(value, reach, real);
  return chain;
}

std::vector<ChainLink> Divergence::search(ValueIndex value, Reach reach, bool real) const {
  const auto isSource = [&](ValueIndex each) {
    return seedOf(each) == Seed::SourceOfDivergence
               ? !real || knownSeedOf(each) == Seed::SourceOfDivergence
               : isOnlyCaution(each) && knownSeedOf(each) == Seed::AlwaysUniform;
  };
  // Breadth first. A branch adds no link, so its causes are looked at in its place.
  std::unordered_map<ValueIndex, ChainLink> reachedFrom;
  std::set<Group> seen;
  std::deque<ValueIndex> queue{value};
  std::deque<std::pair<ChainLink, ValueIndex>> causes;
  const auto addCauses = [&](ValueIndex of, const ChainLink* through) {
    for (auto [link, group] : causesOf(of, reach)) {
      if (!group)
        causes.emplace_back(through ? *through : link, link.operand);
      else if (seen.insert(*group).second)
        for (const BlockIndex branch : branchesOf(*group)) {
          link.branch = branch;
          causes.emplace_back(through ? *through : link, valueOfBranch(branch));
        }
    }
  };
  for (; !queue.empty() && !isSource(queue.front()); queue.pop_front())
    for (addCauses(queue.front(), nullptr); !causes.empty(); causes.pop_front()) {
      const auto [link, cause] = causes.front();
      if (cause == value || (real && isOnlyCaution(cause)) ||
          !reachedFrom.try_emplace(cause, link).second)
        continue;
      if (isBranch(cause))
        addCauses(cause, &link);
      else
        queue.push_back(cause);
    }
  if (queue.empty())
    return {};
  std::vector<ChainLink> chain{{queue.front(), Spread::Source}};
  while (chain.back().value != value)
    chain.push_back(reachedFrom.at(chain.back().value));
  std::ranges::reverse(chain);
  return chain;
}

Graph Divergence::effects(Reach reach) const {
  Graph graph(valueCount());
  std::map<Group, std::uint32_t> nodes;
  const auto nodeOf = [&](Group group) {
    const auto [entry, fresh] = nodes.try_emplace(group, graph.size());
    if (fresh) {
      graph.emplace_back();
      for (const BlockIndex branch : branchesOf(group))
        graph[valueOfBranch(branch)].push_back(entry->second);
    }
    return entry->second;
  };
  for (ValueIndex value = 0; value < valueCount(); ++value)
    if (isDivergent(value))
      for (const auto& [link, group] : causesOf(value, reach)) {
        const std::uint32_t from = group ? nodeOf(*group) : link.operand;
        graph[from].push_back(value);
      }
  return graph;
}

std::vector<ValueIndex> Divergence::taintedBy(ValueIndex value) const {
  std::vector<bool> reached(valueCount());
  reached.at(value) = true;
  reached = spread(effects(Reach::Exact), std::move(reached));
  std::vector<ValueIndex> tainted;
  for (ValueIndex each = 0; each < valueCount(); ++each)
    if (reached[each] && each != value)
      tainted.push_back(each);
  return tainted;
}

// In most library code it is so, and one pass over the operands spares the recorder the joins.
bool Divergence::realOperandsExplainAll() const {
  const auto arguments = static_cast<ValueIndex>(body_.arguments.size());
  for (ValueIndex value = arguments; value < valueCount(); ++value) {
    const auto isReal = [&](ValueIndex operand) { return operand < value && isDivergent(operand); };
    if (isDivergent(value) && knownSeedOf(value) != Seed::SourceOfDivergence &&
        (knownSeedOf(value) == Seed::AlwaysUniform ||
         std::ranges::none_of(body_.instructions[value - arguments].operands, isReal)))
      return false;
  }
  return true;
}

// Any doubt counts against the mark: a value that we cannot explain is taken for a real source, and
// with an irreducible cycle a real branch is taken to reach as far as LLVM might let it.
void Divergence::findCaution() {
  const Graph graph =
      effects(std::ranges::any_of(body_.cycles, isIrreducible) ? Reach::Widened : Reach::Exact);
  std::vector<bool> explained(valueCount());
  for (ValueIndex value = 0; value < valueCount(); ++value)
    explained[value] = isDivergent(value) && seedOf(value) == Seed::SourceOfDivergence;
  explained = spread(graph, std::move(explained));

  std::vector<bool> real(valueCount());
  for (ValueIndex value = 0; value < valueCount(); ++value)
    real[value] =
        isDivergent(value) && (!explained[value] || knownSeedOf(value) == Seed::SourceOfDivergence);
  real = spread(graph, std::move(real), [this](std::uint32_t node) {
    return node < valueCount() && knownSeedOf(node) == Seed::AlwaysUniform;
  });
  for (ValueIndex value = 0; value < valueCount(); ++value)
    onlyCaution_.push_back(isDivergent(value) && !real[value]);
}

void markDivergence(Body& body, std::vector<Seed> knownSeeds) {
  const auto branches = [&](const Block& block) { return endsInBranch(body, block); };
  if (knownSeeds.empty() && std::ranges::none_of(body.blocks, branches))
    return;
  const Divergence divergence(body, std::move(knownSeeds));
  const ControlFlow& flow = divergence.flow();
  for (auto value = static_cast<ValueIndex>(body.arguments.size());
       Instruction& instruction : body.instructions)
    instruction.onlyCaution = divergence.isOnlyCaution(value++);
  for (const BlockIndex block : flow.regionOf(divergence.withoutCaution(flow.branches())))
    body.blocks[block].underDivergentControl = true;
}

} // namespace lanescope::flow
