// An arrow between two boxes of a graph.
#pragma once

#include "core/layout/GraphLayout.h"
#include "core/trace/Ids.h"

#include <QGraphicsItem>
#include <QPainterPath>
#include <functional>

namespace lanescope::views {

inline QPointF toQt(layout::Point point) {
  return {point.x, point.y};
}

struct EdgeLook {
  bool operator==(const EdgeLook&) const = default;

  bool launch = false;
  bool indirect = false;
  bool underDivergentControl = false;
  /// The call was there before this step and is gone after it.
  bool removed = false;
  bool ofSelection = false;
  bool evidence = false;
  /// The value that travels along it in a replay, or which way a branch goes.
  QString label;
};

class EdgeItem : public QGraphicsItem {
public:
  EdgeItem(std::pair<trace::SymbolId, trace::SymbolId> ends, const layout::Route& route);

  std::pair<trace::SymbolId, trace::SymbolId> ends() const { return ends_; }
  const EdgeLook& look() const { return look_; }
  void setLook(EdgeLook look);

  QRectF boundingRect() const override { return bounds_; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) override;

private:
  std::pair<trace::SymbolId, trace::SymbolId> ends_;
  QPainterPath curve_;
  QPointF tip_;
  QRectF bounds_;
  EdgeLook look_;
};

void paintEdge(QPainter& painter, const QPainterPath& curve, QPointF tip, const EdgeLook& look);

using RoutedEdge = std::pair<layout::Route, EdgeLook>;

/// For a picture, which has no scene, since those belong to the window's thread. Stacks them as a
/// scene would, around what `paintBoxes` paints.
void paintEdges(QPainter& painter, std::vector<RoutedEdge> edges,
                const std::function<void()>& paintBoxes);

/// The box of a graph's node, where it was placed.
QRectF boxOf(const layout::Graph& graph, const layout::Placement& placement, std::size_t node);

} // namespace lanescope::views
