#include "views/cfg/CfgScene.h"

#include "core/layout/Dot.h"
#include "views/callgraph/GraphScene.h"
#include "views/shared/Theme.h"

namespace lanescope::views {
namespace {

constexpr double margin = 14;

std::vector<BlockLook> blocksToExport(const Cursor& cursor) {
  std::vector<BlockLook> blocks = lookOfBlocks(cursor.trace(), cursor.snapshot());
  if (blocks.empty())
    throw std::runtime_error(
        "there is no function body to draw at this step; name one with --function");
  return blocks;
}

} // namespace

class CfgScene::BlockItem : public QGraphicsItem {
public:
  BlockItem(const CfgScene& owner, std::size_t block)
      : owner_(owner), block_(block), box_(owner.boxOf(block)) {}

  QRectF boundingRect() const override { return box_.adjusted(-6, -6, 6, 6); }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) override {
    paintBlock(*painter, box_, owner_.blocks_[block_], owner_.emphasisOf(block_), owner_.cursor_);
  }

private:
  const CfgScene& owner_;
  std::size_t block_;
  QRectF box_;
};

void CfgScene::populate(std::vector<BlockLook> blocks, const layout::Graph& graph,
                        const layout::Placement& placement) {
  clear();
  blocks_ = std::move(blocks);
  boxes_.clear();
  home_.reset();
  auto route = placement.routes.begin();
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    boxes_.emplace_back(0, 0, graph.nodes[i].width, graph.nodes[i].height)
        .moveCenter({placement.centres[i].x, placement.centres[i].y});
    addItem(new BlockItem(*this, i));

    for (const BlockLook::Way& way : blocks_[i].ways) {
      auto* edge = new EdgeItem({}, *route++);
      edge->setLook({.underDivergentControl = blocks_[i].divergentBranch, .label = way.label});
      addItem(edge);
    }
  }
  setSceneRect(QRectF(0, 0, placement.size.width, placement.size.height)
                   .adjusted(-margin, -margin, margin, margin));
}

std::optional<std::size_t> CfgScene::selectedBlock() const {
  const trace::InstructionId instruction = cursor_.value().instruction;
  if (!home_ || home_->first != instruction)
    home_ = {instruction, homeOf(blocks_, instruction)};
  return home_->second;
}

std::optional<std::size_t> homeOf(const std::vector<BlockLook>& blocks,
                                  trace::InstructionId instruction) {
  const auto found = std::ranges::find_if(blocks, [&](const BlockLook& block) {
    return std::ranges::count(block.instructions, instruction) > 0;
  });
  return found == blocks.end() ? std::nullopt
                               : std::optional(static_cast<std::size_t>(found - blocks.begin()));
}

BlockEmphasis CfgScene::emphasisOf(std::size_t block) const {
  const auto selected = selectedBlock();
  if (!selected)
    return {};
  const BlockLook& branch = blocks_[*selected];
  return {block == *selected, std::ranges::binary_search(branch.region, block),
          branch.reconvergence == block};
}

Picture cfgPicture(const Cursor& cursor) {
  constexpr std::size_t mostBlocksDrawn = 600;
  std::vector<BlockLook> blocks = foldBlocks(blocksToExport(cursor), 0, mostBlocksDrawn);
  const layout::Graph graph = measureBlocks(blocks);
  const auto scene = std::make_shared<CfgScene>(cursor);
  scene->populate(std::move(blocks), graph, layout::placeDownwards(graph));
  const QSize size = scene->sceneRect().size().toSize();
  return {size, [=](QPainter& painter) { scene->render(&painter, QRectF(QPointF(), size)); }};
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
      node.labelLines.push_back(((row.divergent ? "div " : "") + row.text).toStdString());
    for (const QString& remark : block.remarks)
      node.labelLines.push_back(remark.toStdString());
  }
  return layout::toDot(nodes, edges);
}

} // namespace lanescope::views
