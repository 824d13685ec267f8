// How a function is drawn at one step. The graph, its legend and its DOT export all start here.
#pragma once

#include "views/common/Cursor.h"
#include "views/graph/Canvas.h"

#include <QPainter>

namespace lanescope::views {

/// A sign on a node. Those of the first kind stand beside the name, the flags beside the value.
enum class Mark : std::uint8_t {
  External,
  AddressTaken,
  Recursive,
  DivergentArguments,
  DivergentValues,
  DivergentBranches,
  Convergent
};

struct NodeLook {
  enum class Shape : std::uint8_t { Function, Kernel, Declaration, Indirect, Fold };
  enum class Fate : std::uint8_t { Absent, Same, Changed, Added, Removed };

  bool operator==(const NodeLook&) const = default;

  QString name;
  /// The lattice value, or whatever else the graph is coloured by; empty for a declaration that has
  /// none.
  QString value;
  QColor hue;
  Shape shape = Shape::Function;
  Fate fate = Fate::Same;
  std::vector<Mark> marks;
  /// Whether the value says anything.
  bool telling = true;
  bool evidence = false;
};

NodeLook lookOf(const Cursor& cursor, trace::SymbolId function);
/// The look in words, for a tooltip.
QString describe(const Cursor& cursor, trace::SymbolId function, const NodeLook& look);
/// Room for the function as it is at any step.
QSizeF measureNode(const Cursor& cursor, trace::SymbolId function);

/// Room for a node of one line that is no function.
QSizeF measurePill(const QString& text);

/// Paints up to `nodeOverhang` outside `box`.
void paintNode(QPainter& painter, const QRectF& box, const NodeLook& look, bool selected);
inline constexpr double nodeOverhang = 7;

void paintMark(QPainter& painter, QPointF centre, Mark mark);
QString meaningOf(Mark mark);

} // namespace lanescope::views
