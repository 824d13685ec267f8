// Geometry for a directed graph whose boxes have already been measured. Graphviz places each
// connected part; the parts are then packed to suit the shape of a pane. Nothing is drawn here.
#pragma once

#include <cstddef>
#include <vector>

namespace lanescope::layout {

/// In pixels, with y growing downwards.
struct Point {
  double x = 0;
  double y = 0;
};

struct Size {
  double width = 0;
  double height = 0;

  bool operator==(const Size&) const = default;
};

struct Edge {
  std::size_t from = 0;
  std::size_t to = 0;

  bool operator==(const Edge&) const = default;
};

struct Graph {
  std::vector<Size> nodes;
  std::vector<Edge> edges;

  bool operator==(const Graph&) const = default;
};

struct Route {
  /// A start, then three points for each cubic Bézier segment.
  std::vector<Point> curve;
  /// Where the arrow, which starts at the curve's end, touches the node.
  Point tip;
};

/// Nodes and edges are in the order given.
struct Placement {
  std::vector<Point> centres;
  std::vector<Route> routes;
  Size size;
};

/// Runs top to bottom or left to right, whichever fills a pane of `aspect` (width over height)
/// better. May be called from any thread. Throws std::runtime_error, and work::Stopped.
Placement place(const Graph& graph, double aspect);

/// As place(), but in one piece and always top to bottom, as control flows.
inline Placement placeDownwards(const Graph& graph) {
  return place(graph, 0);
}

} // namespace lanescope::layout
