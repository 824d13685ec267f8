// The call graph as items. Geometry is set once for a run; each step only restyles them.
#pragma once

#include "core/layout/GraphLayout.h"
#include "views/calls/Contents.h"
#include "views/calls/NodeLook.h"
#include "views/graph/EdgeItem.h"

#include <QGraphicsItem>
#include <QGraphicsScene>

namespace lanescope::views {

class NodeItem : public QGraphicsItem {
public:
  NodeItem(trace::SymbolId function, QSizeF size)
      : function_(function), box_(QPointF(-size.width(), -size.height()) / 2, size) {}

  trace::SymbolId function() const { return function_; }
  const NodeLook& look() const { return look_; }
  bool isChosen() const { return selected_; }
  void setLook(NodeLook look, bool selected);

  QRectF boundingRect() const override;
  void paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) override;

private:
  trace::SymbolId function_;
  QRectF box_;
  NodeLook look_;
  bool selected_ = false;
};

/// The call from one function to another at the cursor's step, if there is or just was one.
std::optional<EdgeLook> lookOfCall(const Cursor& cursor, trace::SymbolId caller,
                                   trace::SymbolId callee);

NodeLook lookOf(const Cursor& cursor, const Fold& fold);

/// Around the whole graph.
constexpr double graphMargin = 12;

/// The functions and then the folds; the calls and then the folds' edges.
layout::Graph measureGraph(const Cursor& cursor, const GraphContents& contents);

class GraphScene : public QGraphicsScene {
public:
  using QGraphicsScene::QGraphicsScene;

  void populate(const GraphContents& contents, const layout::Graph& graph,
                const layout::Placement& placement);
  /// Nodes whose name lacks `search` fade.
  void restyle(const Cursor& cursor, const QString& search = {});

  const std::vector<NodeItem*>& nodes() const { return nodes_; }
  const std::vector<EdgeItem*>& edges() const { return edges_; }
  struct FoldItem {
    Fold fold;
    NodeItem* node = nullptr;
    /// Null for the fold of all others.
    EdgeItem* edge = nullptr;
  };
  const std::vector<FoldItem>& folds() const { return folds_; }
  NodeItem* nodeOf(trace::SymbolId function) const;

private:
  std::vector<NodeItem*> nodes_;
  std::vector<EdgeItem*> edges_;
  std::vector<FoldItem> folds_;
};

} // namespace lanescope::views
