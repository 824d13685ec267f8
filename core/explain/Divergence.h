// How divergence travels through one function. LLVM says which values are divergent and where it
// starts; this finds the ways between them, and never passes through a value that LLVM calls
// uniform.
#pragma once

#include "core/explain/ControlFlow.h"

namespace lanescope::explain {

enum class Spread : std::uint8_t { Source, Operand, Join, Temporal, Cycle };

struct ChainLink {
  trace::ValueIndex value = 0;
  /// Why this value is divergent.
  Spread cause = Spread::Source;
  /// For a join, a loop exit or a cycle: the block of the branch responsible.
  trace::BlockIndex branch = 0;
  /// For a loop exit: the operand that was computed inside.
  trace::ValueIndex operand = 0;
  /// No lanes that we can find part so, but LLVM errs on the safe side around this branch.
  bool cautious = false;
};

class Divergence {
public:
  /// `body` must outlive it.
  explicit Divergence(const trace::Body& body);

  const ControlFlow& flow() const { return flow_; }
  bool isDivergent(trace::ValueIndex value) const;
  trace::Seed seedOf(trace::ValueIndex value) const;
  /// The shortest way from the value back to a source. A branch in the middle is left out, so its
  /// condition comes next. Empty for a uniform value, and where no way is found.
  std::vector<ChainLink> chainOf(trace::ValueIndex value) const;
  /// All that the value makes divergent, directly or not.
  std::vector<trace::ValueIndex> taintedBy(trace::ValueIndex value) const;

private:
  /// Each with the value that it comes from, the most direct first.
  std::vector<std::pair<ChainLink, trace::ValueIndex>> causesOf(trace::ValueIndex value,
                                                                bool cautious = false) const;
  std::vector<ChainLink> search(trace::ValueIndex value, bool cautious) const;
  void findDivergentCycles();
  trace::ValueIndex valueOfBranch(trace::BlockIndex block) const;
  bool isBranch(trace::ValueIndex value) const;

  const trace::Body& body_;
  ControlFlow flow_;
  /// By block: the branches that join there, and those that make its irreducible cycle divergent.
  std::vector<std::vector<trace::BlockIndex>> joiners_;
  std::vector<std::vector<trace::BlockIndex>> entanglers_;
  /// By cycle: the branches that make its exit divergent.
  std::vector<std::vector<trace::BlockIndex>> leavers_;
};

} // namespace lanescope::explain
