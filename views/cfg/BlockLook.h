// How a function's blocks are drawn: their instructions and cost, and what divergence does to them.
#pragma once

#include "core/layout/GraphLayout.h"
#include "views/common/Cursor.h"
#include "views/graph/EdgeItem.h"

#include <QPainter>
#include <functional>

namespace lanescope::views {

struct BlockLook {
  struct Row {
    QString text;
    QString cost;
    /// Not valid for the row that stands for those left out.
    trace::InstructionId instruction;
    bool divergent = false;
    /// A convergent call that only some lanes may reach.
    bool atRisk = false;
    bool onlyCaution = false;
  };
  struct Way {
    std::size_t to = 0;
    QString label;
  };

  QString name;
  /// Of the source, such as "lines 7–9"; or nothing.
  QString lines;
  QString cost;
  std::vector<Row> rows;
  /// All of them, shown or not.
  std::vector<trace::InstructionId> instructions;
  /// Such as "divergent branch, reconverges at %done".
  QStringList remarks;
  std::vector<Way> ways;
  /// How many blocks it stands for, if it is a group. It then has only their first instruction.
  std::size_t folded = 0;
  bool divergentBranch = false;
  bool headsCycle = false;
  bool underDivergentControl = false;
  /// Of its divergent branch, sorted. Together the regions can be of quadratic size, so each is
  /// found when it is asked for.
  std::function<std::vector<trace::BlockIndex>()> findRegion;
  mutable std::optional<std::vector<trace::BlockIndex>> foundRegion;
  std::optional<trace::BlockIndex> reconvergence;
};

/// How a block stands to the selection.
struct BlockEmphasis {
  bool selected = false;
  bool inRegion = false;
  bool reconverges = false;
};

/// Empty if the function has no body at the step.
std::vector<BlockLook> lookOfBlocks(const trace::Trace& trace, explain::Snapshot at,
                                    const explain::SourceMap& source);

/// Keeps `room` blocks around the one at `centre`, and makes a few groups of those before and
/// after.
std::vector<BlockLook> foldBlocks(const std::vector<BlockLook>& blocks, std::size_t centre,
                                  std::size_t room);

/// The block that holds the instruction.
std::optional<std::size_t> homeOf(const std::vector<BlockLook>& blocks,
                                  trace::InstructionId instruction);
BlockEmphasis emphasisOf(const std::vector<BlockLook>& blocks, std::size_t block,
                         std::optional<std::size_t> selected);

inline EdgeLook lookOf(const BlockLook& from, const BlockLook::Way& way) {
  return {.underDivergentControl = from.divergentBranch, .label = way.label};
}

/// Around the whole graph.
constexpr double cfgMargin = 14;

layout::Graph measureBlocks(const std::vector<BlockLook>& blocks);
/// With `asSummary`, it has only its name, lines and marks.
void paintBlock(QPainter& painter, const QRectF& box, const BlockLook& block,
                BlockEmphasis emphasis, const Cursor& cursor, bool asSummary = false);
/// The row at a height within the block's box, or null.
const BlockLook::Row* rowAt(const BlockLook& block, double y);

} // namespace lanescope::views
