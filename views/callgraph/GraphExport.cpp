#include "views/callgraph/GraphExport.h"

#include "core/layout/Dot.h"
#include "views/callgraph/Legend.h"
#include "views/calls/GraphScene.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {
namespace {

using namespace trace;

constexpr std::size_t mostNodesInPicture = 1000;
constexpr std::size_t nodesAroundInPicture = 120;
constexpr double pictureAspect = 1.6;

/// A file shows one step, so it keeps no room for what exists only at others.
GraphContents contentsAtStep(const Cursor& cursor, std::size_t mostNodes) {
  GraphContents contents = chooseContents(
      gatherCalls(cursor.trace(), cursor.module(), !cursor.trace().origin().gpuSource),
      {.focus = cursor.pinned() ? cursor.function() : SymbolId(),
       .mostNodes = mostNodes,
       .nodesAround = nodesAroundInPicture});
  std::erase_if(contents.nodes,
                [&](SymbolId node) { return lookOf(cursor, node).fate == NodeLook::Fate::Absent; });
  std::erase_if(contents.edges, [&](const auto& edge) {
    return !lookOfCall(cursor, edge.first, edge.second) ||
           contents.indexOf(edge.first) == contents.nodes.size() ||
           contents.indexOf(edge.second) == contents.nodes.size();
  });
  std::erase_if(contents.folds, [&](const Fold& fold) {
    return fold.kind != Fold::Kind::Others &&
           contents.indexOf(fold.anchor) == contents.nodes.size();
  });
  return contents;
}

layout::DotNode dotNode(const NodeLook& look) {
  const Theme& theme = Theme::of(false);
  layout::DotNode node{{look.name.toStdString()}, {{"shape", "box"}, {"fontname", "sans-serif"}}};
  if (!look.value.isEmpty())
    node.labelLines.push_back(look.value.toStdString());
  for (const Mark mark : look.marks)
    node.labelLines.push_back(meaningOf(mark).toStdString());
  constexpr std::array styles{"rounded,filled", "filled,bold", "rounded,dashed", "rounded,dotted"};
  node.attributes["style"] = styles.at(static_cast<std::size_t>(look.shape));
  node.attributes["fillcolor"] = theme.tint(look.hue, 0.38).name().toStdString();
  return node;
}

} // namespace

Picture graphPicture(const Cursor& cursor) {
  const GraphContents contents = contentsAtStep(cursor, mostNodesInPicture);
  const layout::Graph graph = measureGraph(cursor, contents);
  const layout::Placement placement = layout::place(graph, pictureAspect);
  std::vector<NodeLook> nodes;
  nodes.reserve(graph.nodes.size());
  for (const SymbolId function : contents.nodes)
    nodes.push_back(lookOf(cursor, function));
  for (const Fold& fold : contents.folds)
    nodes.push_back(lookOf(cursor, fold));
  const auto isDrawn = [&](std::size_t node) { return nodes[node].fate != NodeLook::Fate::Absent; };
  std::vector<RoutedEdge> edges;
  for (std::size_t i = 0; i < graph.edges.size(); ++i)
    if (const auto look = i < contents.edges.size() ? lookOfCall(cursor, contents.edges[i].first,
                                                                 contents.edges[i].second)
                                                    : EdgeLook();
        look && isDrawn(graph.edges[i].from) && isDrawn(graph.edges[i].to))
      edges.emplace_back(placement.routes[i], *look);
  const std::size_t selected = cursor.function().valid() && !cursor.playback()
                                   ? contents.indexOf(cursor.function())
                                   : contents.nodes.size();
  const Picture legend = legendPicture(cursor);
  const QSize size =
      QSizeF(placement.size.width + 2 * graphMargin, placement.size.height + 2 * graphMargin)
          .toSize();
  return {{size.width() + legend.size.width(), std::max(size.height(), legend.size.height())},
          [=](QPainter& painter) {
            painter.translate(graphMargin, graphMargin);
            paintEdges(painter, edges, [&] {
              for (std::size_t i = 0; i < nodes.size(); ++i)
                if (nodes[i].fate != NodeLook::Fate::Absent)
                  paintNode(painter, boxOf(graph, placement, i), nodes[i],
                            i == selected && i < contents.nodes.size());
            });
            painter.translate(size.width() - graphMargin, -graphMargin);
            legend.paint(painter);
          }};
}

std::string graphAsDot(const Cursor& cursor) {
  GraphContents contents =
      contentsAtStep(cursor, cursor.trace().symbolCount() * cursor.trace().symbolCount() + 1);
  std::erase_if(contents.nodes, [&](SymbolId node) {
    return node.valid() && !cursor.computed().graph().find(node) &&
           !cursor.computed().graph().launchedWith(node);
  });
  std::vector<layout::DotNode> nodes;
  nodes.reserve(contents.nodes.size());
  for (const SymbolId node : contents.nodes)
    nodes.push_back(dotNode(lookOf(cursor, node)));
  std::vector<layout::DotEdge> edges;
  for (const auto& [caller, callee] : contents.edges) {
    const auto look = lookOfCall(cursor, caller, callee);
    if (!look || look->removed)
      continue;
    layout::DotEdge& edge =
        edges.emplace_back(layout::DotEdge{contents.indexOf(caller), contents.indexOf(callee)});
    if (look->indirect)
      edge.attributes["style"] = "dotted";
    if (look->launch)
      edge.attributes.insert(
          {{"style", "bold"}, {"arrowhead", "normalnormal"}, {"label", "launch"}});
    if (look->underDivergentControl)
      edge.attributes.insert(
          {{"color", Theme::of(false).divergent.name().toStdString()}, {"label", "divergent"}});
  }
  return layout::toDot(nodes, edges);
}

} // namespace lanescope::views
