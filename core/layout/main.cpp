// lanescope-layout: a graph in, its placement out. Graphviz cannot be interrupted, but this can.
#include "core/layout/Graphviz.h"
#include "core/layout/Layered.h"
#include "core/layout/Wire.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iostream>
#include <iterator>
#include <map>
#include <numeric>

namespace lanescope::layout {
namespace {

constexpr double pointsPerInch = 72;
constexpr double partSpacing = 22;
/// Beyond this many edges a part gets one quick layout, not the better of two careful ones.
constexpr std::size_t manyEdges = 200;
/// Graphviz takes one to two seconds for edges that cross this many gaps between ranks.
constexpr std::size_t mostGapsForDot = 2000;

/// A connected part, with its nodes and edges renumbered from 0.
struct Part {
  Graph graph;
  std::vector<std::size_t> nodes;
  std::vector<std::size_t> edges;
  Placement placement;
  Point origin;
};

std::vector<Part> connectedParts(const Graph& graph) {
  std::vector<std::size_t> leaders(graph.nodes.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](std::size_t node) {
    while (leaders[node] != node)
      node = leaders[node] = leaders[leaders[node]];
    return node;
  };
  for (const Edge& edge : graph.edges) {
    const std::size_t from = leader(edge.from);
    const std::size_t to = leader(edge.to);
    leaders[std::max(from, to)] = std::min(from, to);
  }

  std::map<std::size_t, Part> byLeader;
  std::vector<std::size_t> local;
  for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
    Part& part = byLeader[leader(node)];
    local.push_back(part.nodes.size());
    part.nodes.push_back(node);
    part.graph.nodes.push_back(graph.nodes[node]);
  }
  for (std::size_t index = 0; const Edge& edge : graph.edges) {
    Part& part = byLeader[leader(edge.from)];
    part.edges.push_back(index++);
    part.graph.edges.push_back({local[edge.from], local[edge.to]});
  }
  std::vector<Part> parts;
  parts.reserve(byLeader.size());
  for (auto& entry : byLeader)
    parts.push_back(std::move(entry.second));
  return parts;
}

/// Not std::to_string, which writes a decimal comma in some locales.
std::string inches(double pixels) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), pixels / pointsPerInch).ptr};
}

/// Between boxes of one rank. Control flow has labels on the edges that pass between them.
constexpr double gapInColumn = 11;
constexpr double gapInRow = 16;
constexpr double gapOfControlFlow = 44;

Placement runDot(const Graph& graph, bool leftToRight, double gap) {
  Graphviz dot;
  Graphviz::set(dot.graph(), "rankdir", leftToRight ? "LR" : "TB");
  Graphviz::set(dot.graph(), "nodesep", inches(gap));
  Graphviz::set(dot.graph(), "ranksep", inches(leftToRight ? 48 : 38));
  if (graph.edges.size() > manyEdges)
    for (const char* limit : {"nslimit", "nslimit1", "mclimit"})
      Graphviz::set(dot.graph(), limit, "0.5");
  std::vector<Agnode_t*> nodes;
  for (const Size& size : graph.nodes) {
    Agnode_t* node = nodes.emplace_back(dot.addNode(nodes.size()));
    Graphviz::set(node, "shape", "box");
    Graphviz::set(node, "label", "");
    Graphviz::set(node, "fixedsize", "true");
    Graphviz::set(node, "width", inches(size.width));
    Graphviz::set(node, "height", inches(size.height));
  }
  std::vector<Agedge_t*> edges;
  for (const Edge& edge : graph.edges)
    Graphviz::set(edges.emplace_back(dot.addEdge(nodes[edge.from], nodes[edge.to])), "arrowsize",
                  "0.8");
  // What nothing calls, kernels above all, lines up at the start.
  std::string name = "roots";
  Agraph_t* roots = agsubg(dot.graph(), name.data(), 1);
  Graphviz::set(roots, "rank", "min");
  for (Agnode_t* node : nodes)
    if (!agfstin(dot.graph(), node))
      agsubnode(roots, node, 1);
  if (!dot.layOut())
    throw std::runtime_error("Graphviz could not lay the graph out. Is its dot plugin installed?");

  const boxf bounds = GD_bb(dot.graph());
  const auto flip = [&](pointf point) {
    return Point{point.x - bounds.LL.x, bounds.UR.y - point.y};
  };
  Placement placement{.size = {bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y}};
  for (Agnode_t* node : nodes)
    placement.centres.push_back(flip(ND_coord(node)));
  for (Agedge_t* edge : edges) {
    Route& route = placement.routes.emplace_back();
    if (!ED_spl(edge) || ED_spl(edge)->size == 0) { // dot gives up on a route now and then.
      const Point from = flip(ND_coord(agtail(edge)));
      route.tip = flip(ND_coord(aghead(edge)));
      route.curve = {from, from, route.tip, route.tip};
      continue;
    }
    const bezier& curve = ED_spl(edge)->list[0];
    std::transform(curve.list, curve.list + curve.size, std::back_inserter(route.curve), flip);
    route.tip = curve.eflag ? flip(curve.ep) : route.curve.back();
  }
  return placement;
}

Placement placeWhole(const Graph& graph, bool leftToRight, double gap) {
  return gapsCrossed(graph) > mostGapsForDot ? placeInRanks(graph, leftToRight)
                                             : runDot(graph, leftToRight, gap);
}

/// The height of the smallest pane of this aspect that holds the size.
double extent(Size size, double aspect) {
  return std::max(size.width / aspect, size.height);
}

Placement placePart(const Graph& graph, double aspect) {
  if (graph.edges.empty())
    return {.centres = {{graph.nodes[0].width / 2, graph.nodes[0].height / 2}},
            .size = graph.nodes[0]};
  // Names make boxes wide, so a rank of many is shorter as a column.
  Placement across = placeWhole(graph, true, gapInColumn);
  if (graph.edges.size() > manyEdges)
    return across;
  Placement down = placeWhole(graph, false, gapInRow);
  return extent(down.size, aspect) <= extent(across.size, aspect) ? down : across;
}

/// Fills rows of the given width, and returns the room taken.
Size packInRows(std::vector<Part>& parts, double width) {
  Size taken;
  Point next;
  for (Part& part : parts) {
    const Size size = part.placement.size;
    if (next.x > 0 && next.x + size.width > width)
      next = {0, taken.height + partSpacing};
    part.origin = next;
    taken = {std::max(taken.width, next.x + size.width),
             std::max(taken.height, next.y + size.height)};
    next.x += size.width + partSpacing;
  }
  return taken;
}

Placement placeInParts(const Graph& graph, double aspect) {
  std::vector<Part> parts = connectedParts(graph);
  double area = 0;
  for (Part& part : parts) {
    part.placement = placePart(part.graph, aspect);
    area += (part.placement.size.width + partSpacing) * (part.placement.size.height + partSpacing);
  }
  std::ranges::sort(parts, {}, [](const Part& part) {
    return std::pair(-part.placement.size.height, part.nodes[0]);
  });
  const auto slack = std::ranges::min({1.0, 1.15, 1.3, 1.5, 2.0}, {}, [&](double factor) {
    return extent(packInRows(parts, factor * std::sqrt(area * aspect)), aspect);
  });

  Placement whole{std::vector<Point>(graph.nodes.size()), std::vector<Route>(graph.edges.size()),
                  packInRows(parts, slack * std::sqrt(area * aspect))};
  for (const Part& part : parts) {
    const auto shift = [&](Point point) {
      return Point{point.x + part.origin.x, point.y + part.origin.y};
    };
    for (std::size_t i = 0; i < part.nodes.size(); ++i)
      whole.centres[part.nodes[i]] = shift(part.placement.centres[i]);
    for (std::size_t i = 0; i < part.edges.size(); ++i) {
      Route& route = whole.routes[part.edges[i]] = part.placement.routes[i];
      std::ranges::transform(route.curve, route.curve.begin(), shift);
      route.tip = shift(route.tip);
    }
  }
  return whole;
}

} // namespace
} // namespace lanescope::layout

int main() try {
  using namespace lanescope::layout;
  const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
  Question question;
  Receiver receiver{bytes};
  carry(receiver, question);
  Placement placement = question.aspect > 0 ? placeInParts(question.graph, question.aspect)
                                            : placeWhole(question.graph, false, gapOfControlFlow);
  Sender sender;
  carry(sender, placement);
  std::cout << sender.bytes;
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
