#include "core/layout/Layered.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace lanescope::layout {
namespace {

constexpr double nodeSpacing = 16;
constexpr double rankSpacing = 52;
constexpr double laneSpacing = 7;
constexpr double arrowLength = 8;
constexpr double cornerRadius = 12;

using Lists = std::vector<std::vector<std::size_t>>;

/// The longest way to each node, where edges that close a cycle do not count.
std::vector<std::size_t> ranksOf(const Graph& graph) {
  const std::size_t count = graph.nodes.size();
  Lists successors(count);
  for (const Edge& edge : graph.edges)
    successors[edge.from].push_back(edge.to);
  std::vector<std::size_t> postorder;
  std::vector<std::size_t> place(count);
  std::vector<bool> seen(count);
  std::vector<std::size_t> tried(count);
  for (std::size_t root = 0; root < count; ++root)
    for (std::vector path(seen[root] ? 0 : 1, root); !path.empty();) {
      const std::size_t node = path.back();
      seen[node] = true;
      if (tried[node] == successors[node].size()) {
        place[node] = postorder.size();
        postorder.push_back(node);
        path.pop_back();
      } else if (const std::size_t next = successors[node][tried[node]++]; !seen[next]) {
        path.push_back(next);
      }
    }
  std::vector<std::size_t> ranks(count);
  for (const std::size_t node : std::views::reverse(postorder))
    for (const std::size_t next : successors[node])
      if (place[next] < place[node])
        ranks[next] = std::max(ranks[next], ranks[node] + 1);
  return ranks;
}

struct Row {
  std::vector<std::size_t> nodes;
  double top = 0;
  Size size;
};

/// Centres each row, and orders it by where the edges into it come from.
std::vector<Row> placeRows(const Graph& graph, const std::vector<std::size_t>& ranks,
                           Placement& placement) {
  std::vector<Row> rows(std::ranges::max(ranks) + 1);
  for (std::size_t node = 0; node < ranks.size(); ++node) {
    Row& row = rows[ranks[node]];
    row.size = {row.size.width + graph.nodes[node].width + (row.nodes.empty() ? 0 : nodeSpacing),
                std::max(row.size.height, graph.nodes[node].height)};
    row.nodes.push_back(node);
    placement.size.width = std::max(placement.size.width, row.size.width);
  }
  Lists above(ranks.size());
  for (const Edge& edge : graph.edges)
    if (ranks[edge.from] + 1 == ranks[edge.to])
      above[edge.to].push_back(edge.from);
  placement.centres.resize(ranks.size());
  placement.size.height = rankSpacing * 3 / 4;
  for (Row& row : rows) {
    for (const std::size_t node : row.nodes)
      for (const std::size_t from : above[node])
        placement.centres[node].x +=
            placement.centres[from].x / static_cast<double>(above[node].size());
    std::ranges::sort(row.nodes, {},
                      [&](std::size_t node) { return std::pair(placement.centres[node].x, node); });
    row.top = placement.size.height;
    placement.size.height += row.size.height + rankSpacing;
    for (double x = (placement.size.width - row.size.width) / 2;
         const std::size_t node : row.nodes) {
      placement.centres[node] = {x + graph.nodes[node].width / 2, row.top + row.size.height / 2};
      x += graph.nodes[node].width + nodeSpacing;
    }
  }
  return rows;
}

/// By node, the lane of the edges that reach it from elsewhere than the rank above.
std::map<std::size_t, std::size_t> assignLanes(const Graph& graph,
                                               const std::vector<std::size_t>& ranks) {
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> gapsByNode; // Gap n is above rank n.
  for (const auto [from, to] : graph.edges)
    if (const std::size_t start = ranks[from] + 1; start != ranks[to]) {
      auto& [first, last] = gapsByNode.try_emplace(to, ranks[to], ranks[to]).first->second;
      first = std::min(first, start);
      last = std::max(last, start);
    }
  std::multimap<std::pair<std::size_t, std::size_t>, std::size_t> nodesByGaps;
  for (const auto& [node, gaps] : gapsByNode)
    nodesByGaps.emplace(gaps, node);
  std::map<std::size_t, std::size_t> lanes;
  std::multimap<std::size_t, std::size_t> lanesByLastGap;
  for (const auto& [gaps, node] : nodesByGaps) {
    const bool anyFree = !lanesByLastGap.empty() && lanesByLastGap.begin()->first < gaps.first;
    lanes[node] =
        anyFree ? lanesByLastGap.extract(lanesByLastGap.begin()).mapped() : lanesByLastGap.size();
    lanesByLastGap.emplace(gaps.second, lanes[node]);
  }
  return lanes;
}

/// Through the points in straight lines, with the corners rounded.
std::vector<Point> rounded(const std::vector<Point>& points) {
  const auto toward = [](Point from, Point to) {
    const auto part = [](double way) { return std::clamp(way / 2, -cornerRadius, cornerRadius); };
    return Point{from.x + part(to.x - from.x), from.y + part(to.y - from.y)};
  };
  std::vector<Point> curve{points.front()};
  const auto lineTo = [&](Point end) {
    curve.insert(curve.end(), {Point(curve.back()), end, end});
  };
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    lineTo(toward(points[i], points[i - 1]));
    curve.insert(curve.end(), {points[i], points[i], toward(points[i], points[i + 1])});
  }
  lineTo(points.back());
  return curve;
}

Placement placeTopToBottom(const Graph& graph) {
  const std::vector<std::size_t> ranks = ranksOf(graph);
  Placement placement;
  const std::vector<Row> rows = placeRows(graph, ranks, placement);
  const auto lanes = assignLanes(graph, ranks);
  const double firstLane = placement.size.width + nodeSpacing;
  for (const auto [from, to] : graph.edges) {
    const Point start{placement.centres[from].x,
                      placement.centres[from].y + graph.nodes[from].height / 2};
    const Point tip{placement.centres[to].x, placement.centres[to].y - graph.nodes[to].height / 2};
    const double bottom = rows[ranks[from]].top + rows[ranks[from]].size.height;
    const double top = rows[ranks[to]].top;
    if (ranks[from] + 1 == ranks[to]) {
      const double middle = (bottom + top) / 2;
      placement.routes.push_back(
          {{start, {start.x, middle}, {tip.x, middle}, {tip.x, tip.y - arrowLength}}, tip});
      continue;
    }
    // It leaves and arrives off centre, clear of the edges between neighbouring ranks.
    const double lane = firstLane + laneSpacing * static_cast<double>(lanes.at(to));
    const double leaves = start.x + graph.nodes[from].width / 4;
    const double arrives = tip.x + graph.nodes[to].width / 3;
    const double out = bottom + rankSpacing / 4;
    const double in = top - rankSpacing / 2;
    placement.routes.push_back({rounded({{leaves, start.y},
                                         {leaves, out},
                                         {lane, out},
                                         {lane, in},
                                         {arrives, in},
                                         {arrives, tip.y - arrowLength}}),
                                {arrives, tip.y}});
    placement.size.width = std::max(placement.size.width, lane);
  }
  return placement;
}

} // namespace

std::size_t gapsCrossed(const Graph& graph) {
  const std::vector<std::size_t> ranks = ranksOf(graph);
  std::size_t gaps = 0;
  for (const auto [from, to] : graph.edges)
    gaps += std::max(ranks[from], ranks[to]) - std::min(ranks[from], ranks[to]);
  return gaps;
}

Placement placeInRanks(Graph graph, bool leftToRight) {
  if (!leftToRight)
    return placeTopToBottom(graph);
  const auto turn = [](auto& pair) {
    auto& [first, second] = pair;
    std::swap(first, second);
  };
  std::ranges::for_each(graph.nodes, turn);
  Placement placement = placeTopToBottom(graph);
  turn(placement.size);
  std::ranges::for_each(placement.centres, turn);
  for (Route& route : placement.routes) {
    std::ranges::for_each(route.curve, turn);
    turn(route.tip);
  }
  return placement;
}

} // namespace lanescope::layout
