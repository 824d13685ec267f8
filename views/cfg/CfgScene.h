// A function's control flow graph as items, for the pane.
#pragma once

#include "views/cfg/BlockLook.h"

#include <QGraphicsScene>

namespace lanescope::views {

class CfgScene : public QGraphicsScene {
public:
  explicit CfgScene(const Cursor& cursor, QObject* parent = nullptr)
      : QGraphicsScene(parent), cursor_(cursor) {}

  void populate(std::vector<BlockLook> blocks, const layout::Graph& graph,
                const layout::Placement& placement);

  const std::vector<BlockLook>& blocks() const { return blocks_; }
  const QRectF& boxOf(std::size_t block) const { return boxes_.at(block); }
  /// The block that holds the cursor's instruction.
  std::optional<std::size_t> selectedBlock() const;
  BlockEmphasis emphasisOf(std::size_t block) const;

private:
  class BlockItem;

  const Cursor& cursor_;
  std::vector<BlockLook> blocks_;
  std::vector<QRectF> boxes_;
  /// The last answer of selectedBlock(), which every block asks for as it is painted.
  mutable std::optional<std::pair<trace::InstructionId, std::optional<std::size_t>>> home_;
};

} // namespace lanescope::views
