#include "views/callgraph/GraphScene.h"

#include "views/shared/Canvas.h"
#include "views/shared/Text.h"
#include "views/shared/Theme.h"

namespace lanescope::views {
namespace {

using namespace trace;

constexpr double sceneMargin = 12;
constexpr double widestLabel = 130;

QPointF toQt(layout::Point point) {
  return {point.x, point.y};
}

const Call* findCall(const Version* caller, SymbolId callee) {
  if (!caller)
    return nullptr;
  const auto found = std::ranges::find(caller->calls, callee, &Call::callee);
  return found == caller->calls.end() ? nullptr : &*found;
}

QString titleOf(Fold::Kind kind, std::int64_t count) {
  return "+ " + counted(count, kind == Fold::Kind::Callees   ? "callee"
                               : kind == Fold::Kind::Callers ? "caller"
                                                             : "other function");
}

bool launches(const Version* host, SymbolId kernel) {
  return host && kernel.valid() && std::ranges::count(host->launches, kernel, &Launch::kernel) > 0;
}

} // namespace

void NodeItem::setLook(NodeLook look, bool selected) {
  look_ = std::move(look);
  selected_ = selected;
  setVisible(look_.fate != NodeLook::Fate::Absent);
  update();
}

QRectF NodeItem::boundingRect() const {
  return box_.adjusted(-nodeOverhang, -nodeOverhang, nodeOverhang, nodeOverhang);
}

void NodeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) {
  const Theme& theme = Theme::current();
  if (isDistant(*painter))
    painter->fillRect(box_, selected_ ? theme.accent
                                      : theme.tint(look_.hue, look_.value.isEmpty() ? 0.3 : 0.8));
  else
    paintNode(*painter, box_, look_, selected_);
}

EdgeItem::EdgeItem(std::pair<SymbolId, SymbolId> ends, const layout::Route& route)
    : ends_(std::move(ends)), curve_(toQt(route.curve.front())), tip_(toQt(route.tip)) {
  for (std::size_t i = 1; i + 2 < route.curve.size(); i += 3)
    curve_.cubicTo(toQt(route.curve[i]), toQt(route.curve[i + 1]), toQt(route.curve[i + 2]));
  bounds_ =
      curve_.boundingRect().adjusted(-widestLabel / 2, -sceneMargin, widestLabel / 2, sceneMargin);
}

void EdgeItem::setLook(EdgeLook look) {
  look_ = std::move(look);
  setZValue(!look_.label.isEmpty()                                               ? 1
            : look_.ofSelection || look_.evidence || look_.underDivergentControl ? -1
                                                                                 : -2);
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
    const QString text =
        painter.fontMetrics().elidedText(look.label, Qt::ElideRight, widestLabel - 12);
    QRectF pill(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, 16);
    pill.moveCenter(curve.pointAtPercent(0.55));
    painter.setPen(QPen(colour, 1));
    painter.setBrush(theme.base);
    painter.drawRoundedRect(pill, 8, 8);
    painter.setPen(theme.text);
    painter.drawText(pill, Qt::AlignCenter, text);
  } else if (look.underDivergentControl) {
    const QPointF middle = curve.pointAtPercent(0.5);
    const QPointF right(5.5, 0);
    const QPointF down(0, 5.5);
    painter.setPen(QPen(theme.base, 1));
    painter.drawPolygon(QPolygonF{{middle + right, middle + down, middle - right, middle - down}});
  }
  painter.restore();
}

std::optional<EdgeLook> lookOfCall(const Cursor& cursor, SymbolId caller, SymbolId callee) {
  const Trace& trace = cursor.trace();
  const Version* now = trace.versionAt(caller, cursor.step());
  const Version* before = trace.versionBefore(caller, cursor.step());
  const Call* call = callee.valid() ? findCall(now, callee) : nullptr;
  bool indirect = false;
  if (const Call* unknown = call ? nullptr : findCall(now, {})) {
    const explain::IndirectTargets targets = explain::indirectTargets(trace, cursor.step(), caller);
    indirect = callee.valid() ? std::ranges::count(targets.callees, callee) > 0 : !targets.complete;
    call = indirect ? unknown : nullptr;
  }
  const bool present = call || launches(now, callee);
  const bool launch = launches(present ? now : before, callee);
  if (!trace.versionAt(callee, cursor.step()) && !trace.versionBefore(callee, cursor.step()) &&
      callee.valid() && !launch)
    return std::nullopt;
  if (!present && !launch && !(callee.valid() && findCall(before, callee)))
    return std::nullopt;

  const SymbolId selected = cursor.function();
  const auto& playback = cursor.playback();
  const bool travelled = playback && playback->travelling.contains({caller, callee});
  return EdgeLook{.launch = launch,
                  .indirect = indirect,
                  .underDivergentControl = call && call->underDivergentControl,
                  .removed = !present && !playback,
                  .ofSelection = selected.valid() && (caller == selected || callee == selected) &&
                                 !playback && cursor.evidence().calls.empty(),
                  .evidence = cursor.evidence().calls.contains({caller, callee}),
                  .label = travelled
                               ? QString::fromStdString(playback->travelling.at({caller, callee}))
                               : QString()};
}

layout::Graph measureGraph(const Cursor& cursor, const GraphContents& contents) {
  layout::Graph graph;
  for (const SymbolId function : contents.nodes) {
    const QSizeF size = measureNode(cursor, function);
    graph.nodes.push_back({size.width(), size.height()});
  }
  for (const auto& [caller, callee] : contents.edges)
    graph.edges.push_back({contents.indexOf(caller), contents.indexOf(callee)});
  for (const Fold& fold : contents.folds) {
    if (fold.kind == Fold::Kind::Callees)
      graph.edges.push_back({contents.indexOf(fold.anchor), graph.nodes.size()});
    else if (fold.kind == Fold::Kind::Callers)
      graph.edges.push_back({graph.nodes.size(), contents.indexOf(fold.anchor)});
    const QSizeF size = measurePill(titleOf(fold.kind, std::ssize(fold.members)));
    graph.nodes.push_back({size.width(), size.height()});
  }
  return graph;
}

void GraphScene::populate(const GraphContents& contents, const layout::Graph& graph,
                          const layout::Placement& placement) {
  clear();
  nodes_.clear();
  edges_.clear();
  folds_.clear();
  for (std::size_t i = 0; i < contents.nodes.size(); ++i) {
    addItem(nodes_.emplace_back(
        new NodeItem(contents.nodes[i], {graph.nodes[i].width, graph.nodes[i].height})));
    nodes_.back()->setPos(toQt(placement.centres[i]));
  }
  for (std::size_t i = 0; i < contents.edges.size(); ++i)
    addItem(edges_.emplace_back(new EdgeItem(contents.edges[i], placement.routes[i])));
  std::size_t route = edges_.size();
  for (std::size_t i = nodes_.size(); const Fold& fold : contents.folds) {
    FoldItem& item = folds_.emplace_back(
        FoldItem{fold, new NodeItem({}, {graph.nodes[i].width, graph.nodes[i].height})});
    item.node->setPos(toQt(placement.centres[i++]));
    addItem(item.node);
    if (fold.kind != Fold::Kind::Others) {
      item.edge = new EdgeItem({}, placement.routes[route++]);
      addItem(item.edge);
    }
  }
  setSceneRect(QRectF(0, 0, placement.size.width, placement.size.height)
                   .adjusted(-sceneMargin, -sceneMargin, sceneMargin, sceneMargin));
}

void GraphScene::restyle(const Cursor& cursor, const QString& search) {
  for (NodeItem* node : nodes_) {
    const SymbolId function = node->function();
    node->setLook(lookOf(cursor, function),
                  function.valid() && function == cursor.function() && !cursor.playback());
    node->setOpacity(node->look().name.contains(search, Qt::CaseInsensitive) ? 1 : 0.25);
  }
  for (EdgeItem* edge : edges_) {
    const auto look = lookOfCall(cursor, edge->ends().first, edge->ends().second);
    const NodeItem* callee = nodeOf(edge->ends().second);
    edge->setVisible(look && (!callee || callee->isVisible()));
    edge->setLook(look.value_or(EdgeLook()));
  }
  for (const auto& [fold, node, edge] : folds_) {
    const auto count = std::ranges::count_if(fold.members, [&](SymbolId member) {
      return cursor.graph().find(member) &&
             (!edge || (fold.kind == Fold::Kind::Callees
                            ? lookOfCall(cursor, fold.anchor, member).has_value()
                            : findCall(cursor.graph().find(member)->version, fold.anchor) ||
                                  launches(cursor.graph().find(member)->version, fold.anchor)));
    });
    node->setLook({.name = titleOf(fold.kind, count),
                   .hue = Theme::current().accent,
                   .shape = NodeLook::Shape::Fold,
                   .fate = count > 0 ? NodeLook::Fate::Same : NodeLook::Fate::Absent},
                  false);
    if (edge) {
      edge->setVisible(count > 0);
      edge->setLook({});
    }
  }
}

NodeItem* GraphScene::nodeOf(SymbolId function) const {
  const auto found = std::ranges::lower_bound(nodes_, function, {}, &NodeItem::function);
  return found != nodes_.end() && function.valid() && (*found)->function() == function ? *found
                                                                                       : nullptr;
}

} // namespace lanescope::views
