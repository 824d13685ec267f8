// How divergence travels through one function. LLVM says which values are divergent and where it
// starts; this finds the ways between them, and never passes through a value that LLVM calls
// uniform.
//
// Some of LLVM's sources are none: on NVPTX it takes every call for one, that of `blockDim.x` too.
// A value that is divergent through such sources alone is "only caution": no lane can differ in it.
#pragma once

#include "core/flow/Joins.h"

#include <map>

namespace lanescope::flow {

enum class Spread : std::uint8_t { Source, Operand, Join, Temporal, Cycle };

struct ChainLink {
  trace::ValueIndex value = 0;
  /// Why this value is divergent.
  Spread cause = Spread::Source;
  /// For a join, a loop exit or a cycle: the block of the branch responsible.
  trace::BlockIndex branch = 0;
  /// For a loop exit: the operand that was computed inside.
  trace::ValueIndex operand = 0;
  /// No lanes that we can find part so, but LLVM lets the branch reach further in a cycle.
  bool widened = false;
};

/// It remembers what it has worked out, so one thread at a time may ask it.
class Divergence {
public:
  /// `body` must outlive it. `knownSeeds` has for each value what we know of it, where the body has
  /// what the target says; it is empty if we know no better.
  Divergence(const trace::Body& body, std::vector<trace::Seed> knownSeeds);
  Divergence(const Divergence&) = delete;
  Divergence& operator=(const Divergence&) = delete;

  const ControlFlow& flow() const { return flow_; }
  bool isDivergent(trace::ValueIndex value) const;
  bool isOnlyCaution(trace::ValueIndex value) const {
    return !onlyCaution_.empty() && onlyCaution_.at(value);
  }
  trace::Seed seedOf(trace::ValueIndex value) const;
  trace::Seed knownSeedOf(trace::ValueIndex value) const;
  trace::ValueIndex valueOfBranch(trace::BlockIndex block) const;
  /// Those at which lanes may really part.
  Blocks withoutCaution(Blocks branches) const;
  /// The shortest way from the value back to a source, and to a real one if there is any. A branch
  /// in the middle is left out, so its condition comes next. Empty for a uniform value, and where
  /// no way is found.
  std::vector<ChainLink> chainOf(trace::ValueIndex value) const;
  /// All that the value makes divergent, directly or not.
  std::vector<trace::ValueIndex> taintedBy(trace::ValueIndex value) const;

private:
  enum class Reach : std::uint8_t { Exact, Widened };

  /// Branches that act on many values alike. Naming them together keeps the work linear.
  struct Group {
    enum class Kind : std::uint8_t { Joined, Leaving, Entangling, InCycle, InAnyCycle, All };
    auto operator<=>(const Group&) const = default;

    Kind kind = Kind::All;
    /// The join's block, or the cycle.
    std::uint32_t of = 0;
  };

  /// An operand, which the link names, or else a group.
  struct Cause {
    ChainLink link;
    std::optional<Group> group;
  };

  /// The most direct first.
  std::vector<Cause> causesOf(trace::ValueIndex value, Reach reach) const;
  const Blocks& branchesOf(Group group) const;
  Blocks branchesJoinedAt(trace::BlockIndex join) const;
  Blocks findEntangling(const trace::Cycle& cycle) const;
  std::vector<ChainLink> search(trace::ValueIndex value, Reach reach, bool real) const;
  /// For each value, and then for each group, what it acts on directly.
  Graph effects(Reach reach) const;
  bool realOperandsExplainAll() const;
  void findCaution();
  bool isBranch(trace::ValueIndex value) const;
  std::size_t valueCount() const { return body_.arguments.size() + body_.instructions.size(); }

  const trace::Body& body_;
  std::vector<trace::Seed> knownSeeds_;
  ControlFlow flow_;
  mutable std::optional<Joins> joins_;
  mutable std::map<Group, Blocks> groups_;
  std::vector<bool> onlyCaution_;
};

/// Draws the conclusions from LLVM's verdicts: `onlyCaution` of the instructions, and
/// `underDivergentControl` of the blocks.
void markDivergence(trace::Body& body, std::vector<trace::Seed> knownSeeds);

} // namespace lanescope::flow
