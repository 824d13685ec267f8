// The quick ways to regions and dominators, against their definitions.
#include "core/flow/Divergence.h"
#include "core/work/Stop.h"

#include <gmock/gmock.h>

#include <random>

namespace lanescope::tests {
namespace {

using namespace trace;
using flow::Blocks;
using flow::Graph;

/// Each node leads to the next, so all are reached and all reach the last.
Graph randomGraph(std::mt19937& random) {
  Graph graph(3 + random() % 10);
  for (std::uint32_t node = 0; node + 1 < graph.size(); ++node) {
    graph[node].push_back(node + 1);
    for (auto more = random() % 3; more > 0; --more)
      graph[node].push_back(static_cast<std::uint32_t>(1 + random() % (graph.size() - 1)));
  }
  return graph;
}

std::set<std::uint32_t> reached(const Graph& graph, Blocks pending, std::uint32_t avoided) {
  std::set<std::uint32_t> seen;
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    if (node != avoided && seen.insert(node).second)
      pending.insert(pending.end(), graph[node].begin(), graph[node].end());
  }
  return seen;
}

/// Each block is one divergent branch.
Body bodyOf(const Graph& graph) {
  Body body;
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    body.blocks.push_back(
        {.firstInstruction = node, .instructionCount = 1, .successors = graph[node]});
    body.instructions.push_back({.uniformity = Uniformity::Divergent});
  }
  return body;
}

TEST(Flow, ADominatorIsOnEveryWay) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const Graph graph = randomGraph(random);
    const flow::DominatorTree tree = flow::findDominators(graph, 0);
    for (std::uint32_t node = 1; node < graph.size(); ++node) {
      std::set<std::uint32_t> above;
      for (std::uint32_t at = node; at != 0;)
        above.insert(at = tree.parents[at]);
      EXPECT_EQ(tree.depths[node], above.size());
      for (std::uint32_t other = 0; other < graph.size(); ++other)
        ASSERT_EQ(above.contains(other),
                  other != node && !reached(graph, {0}, other).contains(node));
    }
  }
}

TEST(Flow, ARegionIsWhatABranchReachesBeforeItsReconvergence) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    const Graph graph = randomGraph(random);
    const auto last = static_cast<std::uint32_t>(graph.size() - 1);
    const flow::ControlFlow flow(bodyOf(graph));
    std::vector<Blocks> controllers(graph.size());
    std::set<std::uint32_t> all;
    for (const BlockIndex branch : flow.branches()) {
      const BlockIndex meeting = flow.reconvergenceOf(branch).value_or(flow::noNode);
      const std::set<std::uint32_t> region = reached(graph, graph[branch], meeting);
      ASSERT_FALSE(region.contains(last));
      ASSERT_THAT(flow.regionOf({branch}), testing::ElementsAreArray(region));
      for (const std::uint32_t block : region) {
        ASSERT_TRUE(block == branch || reached(graph, graph[branch], block).contains(last));
        controllers[block].push_back(branch);
      }
      all.insert(region.begin(), region.end());
    }
    ASSERT_THAT(flow.regionOf(flow.branches()), testing::ElementsAreArray(all));
    for (BlockIndex block = 0; block < graph.size(); ++block)
      ASSERT_EQ(flow.controllersOf(block), controllers[block]);
  }
}

TEST(Flow, AJoinIsReachedByWaysThatNoOneBlockCuts) {
  std::mt19937 random(3);
  std::size_t found = 0;
  for (int round = 0; round < 300; ++round) {
    Graph graph = randomGraph(random);
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
      const std::set<std::uint32_t> all(graph[node].begin(), graph[node].end());
      graph[node].assign(all.upper_bound(node), all.end());
    }
    const flow::ControlFlow flow(bodyOf(graph));
    flow::Joins joins(flow);
    for (BlockIndex join = 0; join < graph.size(); ++join) {
      Blocks expected;
      for (const BlockIndex branch : flow.branches()) {
        Blocks indirect = graph[branch];
        const bool direct = std::erase(indirect, join) > 0;
        bool joined = reached(graph, indirect, flow::noNode).contains(join);
        for (BlockIndex cut = branch + 1; !direct && cut < join; ++cut)
          joined = joined && reached(graph, indirect, cut).contains(join);
        if (joined)
          expected.push_back(branch);
      }
      ASSERT_EQ(joins.branchesJoinedAt(join), expected);
      found += expected.size();
    }
  }
  EXPECT_GT(found, 100U);
}

TEST(Flow, ASearchForASourceCanBeStopped) {
  const Body body = bodyOf({{1, 2}, {2}, {}});
  const flow::Divergence divergence(body, {});
  std::stop_source source;
  const work::StopScope scope(source.get_token());
  EXPECT_NO_THROW(divergence.chainOf(0));
  source.request_stop();
  EXPECT_THROW(divergence.chainOf(0), work::Stopped);
  EXPECT_THROW(divergence.taintedBy(0), work::Stopped);
}

} // namespace
} // namespace lanescope::tests
