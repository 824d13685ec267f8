#include "views/cfg/CfgExport.h"

#include "core/layout/Dot.h"
#include "views/cfg/BlockLook.h"
#include "views/common/Theme.h"

#include <QPainter>

namespace lanescope::views {
namespace {

std::vector<BlockLook> blocksToExport(const Cursor& cursor) {
  std::vector<BlockLook> blocks =
      lookOfBlocks(cursor.trace(), cursor.snapshot(), cursor.computed().sourceMap());
  if (blocks.empty())
    throw std::runtime_error(
        "there is no function body to draw at this step; name one with --function");
  return blocks;
}

} // namespace

Picture cfgPicture(const Cursor& cursor) {
  constexpr std::size_t mostBlocksDrawn = 600;
  const std::vector<BlockLook> blocks = foldBlocks(blocksToExport(cursor), 0, mostBlocksDrawn);
  const layout::Graph graph = measureBlocks(blocks);
  const layout::Placement placement = layout::placeDownwards(graph);
  std::vector<RoutedEdge> edges;
  for (const BlockLook& block : blocks)
    for (const BlockLook::Way& way : block.ways)
      edges.emplace_back(placement.routes[edges.size()], lookOf(block, way));
  const auto selected = homeOf(blocks, cursor.value().instruction);
  return {
      QSizeF(placement.size.width + 2 * cfgMargin, placement.size.height + 2 * cfgMargin).toSize(),
      [=, &cursor](QPainter& painter) {
        painter.translate(cfgMargin, cfgMargin);
        paintEdges(painter, edges, [&] {
          for (std::size_t i = 0; i < blocks.size(); ++i)
            paintBlock(painter, boxOf(graph, placement, i), blocks[i],
                       emphasisOf(blocks, i, selected), cursor);
        });
      }};
}

std::string cfgAsDot(const Cursor& cursor) {
  const Theme& theme = Theme::of(false);
  std::vector<layout::DotNode> nodes;
  std::vector<layout::DotEdge> edges;
  for (const BlockLook& block : blocksToExport(cursor)) {
    for (const BlockLook::Way& way : block.ways)
      edges.push_back(
          {nodes.size(),
           way.to,
           {{"label", way.label.toStdString()},
            {"color",
             (block.divergentBranch ? theme.divergent : theme.dim).name().toStdString()}}});
    layout::DotNode& node = nodes.emplace_back(layout::DotNode{
        {(block.name + "  " + block.cost).toStdString()},
        {{"shape", "box"},
         {"fontname", "monospace"},
         {"style", "filled"},
         {"fillcolor", theme.tint(theme.divergent, block.underDivergentControl ? 0.12 : 0)
                           .name()
                           .toStdString()}}});
    for (const BlockLook::Row& row : block.rows)
      node.labelLines.push_back(((row.onlyCaution ? "div* "
                                  : row.divergent ? "div "
                                                  : "") +
                                 row.text)
                                    .toStdString());
    for (const QString& remark : block.remarks)
      node.labelLines.push_back(remark.toStdString());
  }
  return layout::toDot(nodes, edges);
}

} // namespace lanescope::views
