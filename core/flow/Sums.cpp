#include "core/flow/Sums.h"

#include "core/flow/ControlFlow.h"

#include <algorithm>
#include <unordered_map>

namespace lanescope::flow {

using namespace trace;

std::vector<Call> callsOf(const Body& body, std::span<const std::uint32_t> sites) {
  std::vector<Call> calls;
  std::unordered_map<SymbolId, std::size_t> places;
  for (const std::uint32_t site : sites) {
    const SymbolId callee = body.instructions.at(site).callee;
    const auto [place, fresh] = places.try_emplace(callee, calls.size());
    Call& call = fresh ? calls.emplace_back(Call{callee, 0, site}) : calls[place->second];
    ++call.sites;
    const auto after = std::ranges::upper_bound(body.blocks, site, {}, &Block::firstInstruction);
    if (after != body.blocks.begin() && std::prev(after)->underDivergentControl)
      call.underDivergentControl = true;
  }
  return calls;
}

void placeCalls(std::vector<Call>& calls, const Body& body) {
  if (calls.empty())
    return;
  std::unordered_map<SymbolId, std::uint32_t> firstSites;
  for (std::uint32_t i = 0; i < body.instructions.size(); ++i)
    if (body.instructions[i].callee.valid())
      firstSites.try_emplace(body.instructions[i].callee, i);
  for (Call& call : calls)
    call.firstSite = firstSites[call.callee];
}

Totals totalsOf(const Body& body) {
  Totals totals{.instructions = std::ssize(body.instructions),
                .divergentArguments = std::ranges::count(body.arguments, Uniformity::Divergent,
                                                         &Argument::uniformity)};
  for (const Block& block : body.blocks)
    for (std::uint32_t i = block.firstInstruction;
         i < block.firstInstruction + block.instructionCount; ++i) {
      const Instruction& facts = body.instructions[i];
      for (const CostKind kind : costKinds)
        totals.costs[kind] += facts.costs[kind].value;
      if (facts.uniformity == Uniformity::Divergent && i < terminatorOf(block))
        ++totals.divergentValues;
      else if (facts.uniformity == Uniformity::Divergent && block.successors.size() > 1)
        ++totals.divergentBranches;
    }
  return totals;
}

} // namespace lanescope::flow
