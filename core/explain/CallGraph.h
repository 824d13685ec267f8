// The functions of a module at one step, with the facts that take the whole module to know.
#pragma once

#include "core/explain/ClusterDims.h"
#include "core/trace/Trace.h"

namespace lanescope::explain {

struct FunctionFacts {
  trace::SymbolId symbol;
  std::string name;
  /// Points into the trace, where a version never moves.
  const trace::Version* version = nullptr;
  /// What it declares or else, for an MLIR kernel, what its launches agree on.
  ClusterDims clusterDims;
  bool convergent = false;
  bool addressTaken = false;
  /// On a cycle of direct calls.
  bool recursive = false;
  /// Equal for functions on a common cycle.
  std::uint32_t component = 0;
  bool callsIndirectly = false;
  std::vector<trace::SymbolId> callers;
};

class CallGraph {
public:
  CallGraph() = default;
  CallGraph(const trace::Trace& trace, trace::StepIndex step);

  /// Makes this, the graph at one step, the graph at another, if the steps between left each symbol
  /// its name and place. Otherwise it returns false, and the graph is of no use.
  bool follow(const trace::Trace& trace, trace::StepIndex from, trace::StepIndex to);

  /// In the module's order.
  const std::vector<FunctionFacts>& functions() const { return functions_; }
  const FunctionFacts* find(trace::SymbolId symbol) const;
  /// What the launches of a kernel agree on, even of one that is by now inside a binary. Null if it
  /// has none.
  const ClusterDims* launchedWith(trace::SymbolId kernel) const;

private:
  void link(FunctionFacts& caller);
  void markRecursion();

  std::vector<FunctionFacts> functions_;
  std::vector<std::uint32_t> positions_;
  std::unordered_map<trace::SymbolId, ClusterDims> launched_;
};

/// Where LLVM found that a function's indirect calls can go.
struct IndirectTargets {
  std::vector<trace::SymbolId> callees;
  /// Whether they can go nowhere else.
  bool complete = true;
};
IndirectTargets indirectTargets(const trace::Trace& trace, trace::StepIndex step,
                                trace::SymbolId function);

/// Whether the call site, or the function that it calls, is `convergent` at the step.
bool isConvergent(const trace::Trace& trace, trace::StepIndex step, const trace::Instruction& call);

} // namespace lanescope::explain
