#include "views/cfg/CfgScene.h"

#include "views/cfg/BlockSummary.h"

#include <QPainter>

namespace lanescope::views {

class CfgScene::BlockItem : public QGraphicsItem {
public:
  BlockItem(const CfgScene& owner, std::size_t block)
      : owner_(owner), block_(block), box_(owner.boxOf(block)) {}

  QRectF boundingRect() const override { return box_.adjusted(-6, -6, 6, 6); }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) override {
    paintBlock(*painter, box_, owner_.blocks_[block_], owner_.emphasisOf(block_), owner_.cursor_,
               painter->worldTransform().m11() < smallestWithRows);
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
    boxes_.push_back(views::boxOf(graph, placement, i));
    addItem(new BlockItem(*this, i));

    for (const BlockLook::Way& way : blocks_[i].ways) {
      auto* edge = new EdgeItem({}, *route++);
      edge->setLook(lookOf(blocks_[i], way));
      addItem(edge);
    }
  }
  setSceneRect(QRectF(0, 0, placement.size.width, placement.size.height)
                   .adjusted(-cfgMargin, -cfgMargin, cfgMargin, cfgMargin));
}

std::optional<std::size_t> CfgScene::selectedBlock() const {
  const trace::InstructionId instruction = cursor_.value().instruction;
  if (!home_ || home_->first != instruction)
    home_ = {instruction, homeOf(blocks_, instruction)};
  return home_->second;
}

BlockEmphasis CfgScene::emphasisOf(std::size_t block) const {
  return views::emphasisOf(blocks_, block, selectedBlock());
}

} // namespace lanescope::views
