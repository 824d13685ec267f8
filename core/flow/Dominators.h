#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace lanescope::flow {

/// Each node's successors.
using Graph = std::vector<std::vector<std::uint32_t>>;

inline constexpr std::uint32_t noNode = std::numeric_limits<std::uint32_t>::max();

struct DominatorTree {
  /// Each node's immediate dominator. The root has itself, and what it does not reach has `noNode`.
  std::vector<std::uint32_t> parents;
  /// From 0 at the root; `noNode` for what it does not reach.
  std::vector<std::uint32_t> depths;
};

/// Takes time close to the graph's size, whatever its shape.
DominatorTree findDominators(const Graph& successors, std::uint32_t root);

} // namespace lanescope::flow
