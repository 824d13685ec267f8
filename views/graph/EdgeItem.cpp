#include "views/graph/EdgeItem.h"

#include "core/work/Stop.h"
#include "views/common/Lettering.h"
#include "views/common/Theme.h"
#include "views/graph/Canvas.h"

#include <QPainter>

namespace lanescope::views {
namespace {

using trace::SymbolId;

constexpr double overhang = 12;
constexpr double widestLabel = 130;

QPainterPath curveOf(const layout::Route& route) {
  QPainterPath curve(toQt(route.curve.front()));
  for (std::size_t i = 1; i + 2 < route.curve.size(); i += 3)
    curve.cubicTo(toQt(route.curve[i]), toQt(route.curve[i + 1]), toQt(route.curve[i + 2]));
  return curve;
}

/// Boxes are at 0.
int heightOf(const EdgeLook& look) {
  if (!look.label.isEmpty())
    return 1;
  return look.ofSelection || look.evidence || look.underDivergentControl ? -1 : -2;
}

} // namespace

EdgeItem::EdgeItem(std::pair<SymbolId, SymbolId> ends, const layout::Route& route)
    : ends_(std::move(ends)), curve_(curveOf(route)), tip_(toQt(route.tip)),
      bounds_(
          curve_.boundingRect().adjusted(-widestLabel / 2, -overhang, widestLabel / 2, overhang)) {
  setZValue(heightOf(look_));
}

void EdgeItem::setLook(EdgeLook look) {
  if (look == look_)
    return;
  look_ = std::move(look);
  setZValue(heightOf(look_));
  update();
}

void EdgeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) {
  const Theme& theme = Theme::current();
  if (!isDistant(*painter))
    return paintEdge(*painter, curve_, tip_, look_);
  painter->setPen(QPen(look_.ofSelection ? theme.accent : theme.tint(theme.dim, 0.5), 0));
  painter->setBrush(Qt::NoBrush);
  painter->drawPath(curve_);
}

void paintEdge(QPainter& painter, const QPainterPath& curve, QPointF tip, const EdgeLook& look) {
  const Theme& theme = Theme::current();
  const QColor colour = look.removed                        ? theme.tint(theme.removed, 0.45)
                        : look.underDivergentControl        ? theme.divergent
                        : look.ofSelection || look.evidence ? theme.accent
                                                            : theme.tint(theme.dim, 0.7);
  painter.save();
  painter.setBrush(Qt::NoBrush);
  if (look.evidence)
    painter.strokePath(curve, QPen(theme.tint(theme.accent, 0.25), 7, Qt::SolidLine, Qt::FlatCap));
  painter.setPen(QPen(colour, look.ofSelection && !look.removed ? 1.8 : 1.2,
                      look.removed    ? Qt::DashLine
                      : look.indirect ? Qt::DotLine
                                      : Qt::SolidLine));
  if (look.launch) { // Two rails.
    painter.strokePath(curve, QPen(colour, 4.6, painter.pen().style(), Qt::FlatCap));
    painter.strokePath(curve, QPen(theme.base, 2, Qt::SolidLine, Qt::FlatCap));
  } else {
    painter.drawPath(curve);
  }

  const QPointF base = curve.currentPosition();
  const QPointF across =
      QPointF(base.y() - tip.y(), tip.x() - base.x()) * (look.launch ? 0.7 : 0.42);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF{{tip, base + across, base - across}});
  if (!look.label.isEmpty()) {
    painter.setFont(graphFont(11, true));
    const QString text = fitted(painter, look.label, Qt::ElideRight, widestLabel - 12);
    QRectF pill(0, 0, letteredWidth(painter, text) + 8, 16);
    pill.moveCenter(curve.pointAtPercent(0.55));
    painter.setPen(QPen(colour, 1));
    painter.setBrush(theme.base);
    painter.drawRoundedRect(pill, 8, 8);
    painter.setPen(theme.text);
    letter(painter, pill, Qt::AlignHCenter, text);
  } else if (look.underDivergentControl) {
    const QPointF middle = curve.pointAtPercent(0.5);
    const QPointF right(5.5, 0);
    const QPointF down(0, 5.5);
    painter.setPen(QPen(theme.base, 1));
    painter.drawPolygon(QPolygonF{{middle + right, middle + down, middle - right, middle - down}});
  }
  painter.restore();
}

void paintEdges(QPainter& painter, std::vector<RoutedEdge> edges,
                const std::function<void()>& paintBoxes) {
  const auto height = [](const RoutedEdge& edge) { return heightOf(edge.second); };
  const auto paint = [&](const RoutedEdge& edge) {
    work::checkStop();
    paintEdge(painter, curveOf(edge.first), toQt(edge.first.tip), edge.second);
  };
  std::ranges::sort(edges, {}, height);
  const auto above = std::ranges::upper_bound(edges, 0, {}, height);
  std::for_each(edges.begin(), above, paint);
  paintBoxes();
  std::for_each(above, edges.end(), paint);
}

QRectF boxOf(const layout::Graph& graph, const layout::Placement& placement, std::size_t node) {
  QRectF box(0, 0, graph.nodes[node].width, graph.nodes[node].height);
  box.moveCenter(toQt(placement.centres[node]));
  return box;
}

} // namespace lanescope::views
