#include "core/layout/GraphLayout.h"

#include <gtest/gtest.h>

#include <QRectF>
#include <random>

namespace lanescope::layout {
namespace {

TEST(Layout, BoxesNeverOverlapAndArrowsReachTheirCallee) {
  std::mt19937 random(11);
  for (int round = 0; round < 40; ++round) {
    Graph graph;
    const unsigned most = round % 8 == 0 ? 900 : 20; // Large ones are laid out without Graphviz.
    for (auto count = most / 2 + random() % most - 9; count > 0; --count)
      graph.nodes.push_back({static_cast<double>(60 + random() % 200), random() % 2 ? 26.0 : 44.0});
    for (auto count = most == 20 ? random() % 20 : 3000; count > 0; --count)
      graph.edges.push_back({random() % graph.nodes.size(), random() % graph.nodes.size()});

    const Placement placement = round % 16 == 0 ? placeDownwards(graph) : place(graph, 2);
    std::vector<QRectF> boxes;
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
      QRectF box(0, 0, graph.nodes[i].width, graph.nodes[i].height);
      box.moveCenter({placement.centres[i].x, placement.centres[i].y});
      EXPECT_TRUE(
          QRectF(-1, -1, placement.size.width + 2, placement.size.height + 2).contains(box));
      EXPECT_TRUE(
          std::ranges::none_of(boxes, [&](const QRectF& other) { return other.intersects(box); }));
      boxes.push_back(box);
    }
    for (std::size_t i = 0; i < graph.edges.size(); ++i) {
      const Point tip = placement.routes[i].tip;
      EXPECT_TRUE(boxes[graph.edges[i].to].adjusted(-4, -4, 4, 4).contains(tip.x, tip.y)) << round;
    }
  }
}

} // namespace
} // namespace lanescope::layout
