#include "views/calls/GraphScene.h"

#include "core/explain/UsersCode.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/graph/Canvas.h"

namespace lanescope::views {
namespace {

using namespace trace;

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
  if (look == look_ && selected == selected_)
    return;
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

std::optional<EdgeLook> lookOfCall(const Cursor& cursor, SymbolId caller, SymbolId callee) {
  const Trace& trace = cursor.trace();
  if (explain::isSpareCopy(trace, cursor.computed().graph().find(caller)))
    return std::nullopt;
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

NodeLook lookOf(const Cursor& cursor, const Fold& fold) {
  const auto count = std::ranges::count_if(fold.members, [&](SymbolId member) {
    const explain::FunctionFacts* function = cursor.computed().graph().find(member);
    if (!function || fold.kind == Fold::Kind::Others)
      return function != nullptr;
    return fold.kind == Fold::Kind::Callees ? lookOfCall(cursor, fold.anchor, member).has_value()
                                            : findCall(function->version, fold.anchor) ||
                                                  launches(function->version, fold.anchor);
  });
  return {.name = titleOf(fold.kind, count),
          .hue = Theme::current().accent,
          .shape = NodeLook::Shape::Fold,
          .fate = count > 0 ? NodeLook::Fate::Same : NodeLook::Fate::Absent};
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
                   .adjusted(-graphMargin, -graphMargin, graphMargin, graphMargin));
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
    node->setLook(lookOf(cursor, fold), false);
    if (edge) {
      edge->setVisible(node->isVisible());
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
