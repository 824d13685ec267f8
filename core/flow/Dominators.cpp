// Lengauer and Tarjan's method. The simpler iterative one is quadratic where a block has many
// predecessors. Nodes go by their numbers in a depth-first walk.
#include "core/flow/Dominators.h"

#include <algorithm>
#include <numeric>

namespace lanescope::flow {
namespace {

struct Walk {
  /// The graph's own node for each number.
  std::vector<std::uint32_t> nodes;
  std::vector<std::uint32_t> parents;
  Graph predecessors;
};

Walk walkFrom(const Graph& successors, std::uint32_t root) {
  Walk walk{{root}, {0}, Graph(successors.size())};
  std::vector<std::uint32_t> numbers(successors.size(), noNode);
  numbers[root] = 0;
  for (std::vector<std::pair<std::uint32_t, std::size_t>> path{{root, 0}}; !path.empty();) {
    const std::uint32_t node = path.back().first;
    if (path.back().second == successors[node].size()) {
      path.pop_back();
      continue;
    }
    const std::uint32_t next = successors[node][path.back().second++];
    if (numbers[next] == noNode) {
      numbers[next] = static_cast<std::uint32_t>(walk.nodes.size());
      walk.nodes.push_back(next);
      walk.parents.push_back(numbers[node]);
      path.emplace_back(next, 0);
    }
    walk.predecessors[numbers[next]].push_back(numbers[node]);
  }
  return walk;
}

/// The part of the walk's tree that has been dealt with.
struct Forest {
  explicit Forest(std::size_t size) : semi(size), ancestors(size, noNode) {
    std::iota(semi.begin(), semi.end(), 0U);
    least = semi;
  }

  /// The node with the least semi-dominator on the way up from `node`, short of its tree's root.
  std::uint32_t leastAbove(std::uint32_t node) {
    for (std::uint32_t at = node; ancestors[at] != noNode && ancestors[ancestors[at]] != noNode;
         at = ancestors[at])
      path.push_back(at);
    for (; !path.empty(); path.pop_back()) {
      const std::uint32_t at = path.back();
      if (semi[least[ancestors[at]]] < semi[least[at]])
        least[at] = least[ancestors[at]];
      ancestors[at] = ancestors[ancestors[at]];
    }
    return least[node];
  }

  std::vector<std::uint32_t> semi;
  std::vector<std::uint32_t> ancestors;
  std::vector<std::uint32_t> least;
  std::vector<std::uint32_t> path;
};

} // namespace

DominatorTree findDominators(const Graph& successors, std::uint32_t root) {
  const Walk walk = walkFrom(successors, root);
  const auto count = static_cast<std::uint32_t>(walk.nodes.size());
  Forest forest(count);
  Graph waiting(count);
  std::vector<std::uint32_t> dominators(count);
  for (std::uint32_t node = count - 1; node > 0; --node) {
    for (const std::uint32_t from : walk.predecessors[node])
      forest.semi[node] = std::min(forest.semi[node], forest.semi[forest.leastAbove(from)]);
    waiting[forest.semi[node]].push_back(node);
    const std::uint32_t parent = forest.ancestors[node] = walk.parents[node];
    for (const std::uint32_t each : waiting[parent]) {
      const std::uint32_t least = forest.leastAbove(each);
      dominators[each] = forest.semi[least] < forest.semi[each] ? least : parent;
    }
    waiting[parent].clear();
  }

  DominatorTree tree{std::vector(successors.size(), noNode),
                     std::vector(successors.size(), noNode)};
  tree.parents[root] = root;
  tree.depths[root] = 0;
  for (std::uint32_t node = 1; node < count; ++node) {
    if (dominators[node] != forest.semi[node])
      dominators[node] = dominators[dominators[node]];
    tree.parents[walk.nodes[node]] = walk.nodes[dominators[node]];
    tree.depths[walk.nodes[node]] = tree.depths[walk.nodes[dominators[node]]] + 1;
  }
  return tree;
}

} // namespace lanescope::flow
