#include "core/explain/CallGraph.h"

#include "core/text/Names.h"
#include "core/work/Stop.h"

#include <algorithm>
#include <utility>

namespace lanescope::explain {
namespace {

using namespace trace;

constexpr std::uint32_t absent = SymbolId::none;

bool hasConvergent(const Trace& trace, AttributeSetId attributes) {
  return trace.attributes(attributes).find("convergent") != nullptr;
}

} // namespace

CallGraph::CallGraph(const Trace& trace, StepIndex step) : positions_(trace.symbolCount(), absent) {
  const text::Names names(trace, step);
  std::unordered_map<AttributeSetId, std::pair<ClusterDims, bool>>
      bySet; // Few sets, many functions.
  const std::vector<SymbolId> symbols = trace.symbolsAt(step, SymbolKind::Function);
  functions_.reserve(symbols.size());
  for (const SymbolId symbol : symbols) {
    work::checkStop();
    const Version* version = trace.versionAt(symbol, step);
    const auto [entry, fresh] = bySet.try_emplace(version->attributes);
    if (fresh)
      entry->second = {clusterDimsOf(trace.attributes(version->attributes)),
                       hasConvergent(trace, version->attributes)};
    positions_[symbol.value] = static_cast<std::uint32_t>(functions_.size());
    functions_.push_back(
        {symbol,
         version->name.empty() || trace.hasNamesake(symbol) ? names.of(symbol) : version->name,
         version, entry->second.first, entry->second.second});
  }

  for (FunctionFacts& caller : functions_)
    link(caller);
  for (const FunctionFacts& host : functions_)
    for (const Launch& launch : host.version->launches) {
      ClusterDims& dims = launched_.try_emplace(launch.kernel, clusterDimsOf(launch)).first->second;
      dims = join(dims, clusterDimsOf(launch));
    }
  for (FunctionFacts& kernel : functions_)
    if (const ClusterDims* dims = launchedWith(kernel.symbol);
        dims && kernel.clusterDims == ClusterDims())
      kernel.clusterDims = *dims;
  for (std::size_t holder = 0; holder < trace.symbolCount(); ++holder)
    if (const Version* version = trace.versionAt(SymbolId(holder), step))
      for (const SymbolId taken : version->takesAddressOf)
        if (find(taken))
          functions_[positions_[taken.value]].addressTaken = true;
  markRecursion();
}

bool CallGraph::follow(const Trace& trace, StepIndex from, StepIndex to) {
  constexpr std::uint32_t farthest = 5000;
  const auto [first, last] = std::minmax(from.value, to.value);
  if (last - first > farthest || trace.step(from).module != trace.step(to).module)
    return false;
  bool rewired = false;
  for (StepIndex step(first + 1); step.value <= last; ++step.value)
    for (const Change& change : trace.changesAt(step)) {
      const Change* was = trace.stateAt(change.symbol, from);
      const Change* is = trace.stateAt(change.symbol, to);
      if (!was || !is || was->rank != is->rank)
        return false;
      const Version& old = trace.version(was->version);
      const Version& now = trace.version(is->version);
      if (old.name != now.name || old.takesAddressOf != now.takesAddressOf || !launched_.empty() ||
          !now.launches.empty())
        return false;
      if (!find(change.symbol))
        continue;
      FunctionFacts& facts = functions_[positions_[change.symbol.value]];
      if (const Version& known = *std::exchange(facts.version, &now);
          !std::ranges::equal(known.calls, now.calls, {}, &Call::callee, &Call::callee)) {
        rewired = true;
        for (const Call& call : known.calls)
          if (find(call.callee))
            std::erase(functions_[positions_[call.callee.value]].callers, facts.symbol);
        link(facts);
      }
      facts.clusterDims = clusterDimsOf(trace.attributes(now.attributes));
      facts.convergent = hasConvergent(trace, now.attributes);
    }
  if (rewired)
    markRecursion();
  return true;
}

void CallGraph::link(FunctionFacts& caller) {
  caller.callsIndirectly = false;
  for (const Call& call : caller.version->calls) {
    caller.callsIndirectly = caller.callsIndirectly || !call.callee.valid();
    if (find(call.callee))
      functions_[positions_[call.callee.value]].callers.push_back(caller.symbol);
  }
}

const FunctionFacts* CallGraph::find(SymbolId symbol) const {
  if (symbol.value >= positions_.size() || positions_[symbol.value] == absent)
    return nullptr;
  return &functions_[positions_[symbol.value]];
}

const ClusterDims* CallGraph::launchedWith(SymbolId kernel) const {
  const auto found = launched_.find(kernel);
  return found == launched_.end() || !kernel.valid() ? nullptr : &found->second;
}

// Kosaraju's two walks, with explicit stacks since call chains can be very deep.
void CallGraph::markRecursion() {
  std::vector<std::uint32_t> finished;
  std::vector<bool> seen(functions_.size());
  std::vector<std::pair<std::uint32_t, std::size_t>> path;
  const auto enter = [&](SymbolId symbol) {
    if (find(symbol) && !seen[positions_[symbol.value]]) {
      seen[positions_[symbol.value]] = true;
      path.emplace_back(positions_[symbol.value], 0);
    }
  };
  for (const FunctionFacts& root : functions_)
    for (enter(root.symbol); !path.empty();) {
      auto& [node, next] = path.back();
      if (const auto& calls = functions_[node].version->calls; next < calls.size()) {
        enter(calls[next++].callee);
      } else {
        finished.push_back(node);
        path.pop_back();
      }
    }

  std::vector<std::uint32_t> component(functions_.size(), absent);
  std::vector<std::uint32_t> pending;
  for (; !finished.empty(); finished.pop_back()) {
    const std::uint32_t root = finished.back();
    if (component[root] != absent)
      continue;
    component[root] = root;
    for (pending = {root}; !pending.empty();) {
      FunctionFacts& function = functions_[pending.back()];
      pending.pop_back();
      function.component = root;
      function.recursive = false;
      for (const SymbolId caller : function.callers) {
        const std::uint32_t position = positions_[caller.value];
        if (component[position] == absent) {
          component[position] = root;
          pending.push_back(position);
        }
        function.recursive = function.recursive || component[position] == root;
      }
    }
  }
}

IndirectTargets indirectTargets(const Trace& trace, StepIndex step, SymbolId function) {
  IndirectTargets targets;
  const Change* state = trace.stateAt(function, step);
  if (!state)
    return targets;
  std::vector<InstructionId> ids;
  for (const Trait& trait : trace.version(state->version).traits) {
    if (trait.kind != Trait::Kind::IndirectCall && trait.kind != Trait::Kind::OpaqueCall)
      continue;
    if (ids.empty())
      ids = trace.identities(*state);
    const Resolution* resolution = trace.resolutionAt(ids.at(trait.instruction), step);
    targets.complete = targets.complete && resolution && resolution->complete;
    if (resolution)
      targets.callees.insert(targets.callees.end(), resolution->callees.begin(),
                             resolution->callees.end());
  }
  return targets;
}

bool isConvergent(const Trace& trace, StepIndex step, const Instruction& call) {
  const Version* callee = trace.versionAt(call.callee, step);
  return hasConvergent(trace, call.attributes) ||
         (callee && hasConvergent(trace, callee->attributes));
}

} // namespace lanescope::explain
