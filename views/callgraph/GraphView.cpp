#include "views/callgraph/GraphView.h"

#include "views/common/Text.h"

#include <QContextMenuEvent>
#include <QToolTip>

namespace lanescope::views {

GraphView::GraphView(Cursor& cursor, GraphScene& scene)
    : Canvas(scene, "Graph"), cursor_(cursor), scene_(scene) {}

void GraphView::revealSelection() {
  if (const NodeItem* node = scene_.nodeOf(cursor_.function()))
    reveal(node->sceneBoundingRect());
}

NodeItem* GraphView::nodeAt(QPoint position) const {
  for (QGraphicsItem* item : items(position))
    if (auto* node = dynamic_cast<NodeItem*>(item))
      return node;
  return nullptr;
}

std::size_t GraphView::foldAt(QPoint position) const {
  return static_cast<std::size_t>(
      std::ranges::find(scene_.folds(), nodeAt(position), &GraphScene::FoldItem::node) -
      scene_.folds().begin());
}

void GraphView::clicked(QPoint position) {
  if (const std::size_t fold = foldAt(position); fold < scene_.folds().size())
    Q_EMIT unfoldRequested(fold);
  else if (const NodeItem* node = nodeAt(position); node && node->function().valid())
    cursor_.select(node->function());
}

void GraphView::contextMenuEvent(QContextMenuEvent* event) {
  if (event->reason() == QContextMenuEvent::Mouse && !nodeAt(event->pos()))
    return;
  if (event->reason() == QContextMenuEvent::Mouse)
    clicked(event->pos());
  Q_EMIT menuRequested(event->globalPos());
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (foldAt(event->pos()) < scene_.folds().size())
    return;
  if (nodeAt(event->pos()))
    Q_EMIT focusRequested();
  else
    fit();
}

void GraphView::selectNeighbour(QPointF direction) {
  const NodeItem* from = scene_.nodeOf(cursor_.function());
  const NodeItem* best = nullptr;
  double nearest = std::numeric_limits<double>::max();
  for (const NodeItem* node : scene_.nodes()) {
    const QPointF offset = from ? node->pos() - from->pos() : direction;
    const double ahead = QPointF::dotProduct(offset, direction);
    const double distance = ahead + 2 * (offset - ahead * direction).manhattanLength();
    if (node->isVisible() && node->function().valid() && ahead > 0.5 && distance < nearest)
      std::tie(best, nearest) = std::pair(node, distance);
  }
  if (best)
    cursor_.select(best->function());
}

void GraphView::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
  case Qt::Key_Left:
    return selectNeighbour({-1, 0});
  case Qt::Key_Right:
    return selectNeighbour({1, 0});
  case Qt::Key_Up:
    return selectNeighbour({0, -1});
  case Qt::Key_Down:
    return selectNeighbour({0, 1});
  case Qt::Key_E: // The selection's own folds come first, and that of all others last.
    for (std::size_t fold = 0; fold < scene_.folds().size(); ++fold)
      if (const auto& item = scene_.folds()[fold];
          item.node->isVisible() && (item.fold.anchor == cursor_.function() || !item.edge)) {
        Q_EMIT unfoldRequested(fold);
        break;
      }
    return;
  case Qt::Key_Return:
    Q_EMIT focusRequested();
    return;
  default:
    Canvas::keyPressEvent(event);
  }
}

bool GraphView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip)
    return QGraphicsView::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const NodeItem* node = nodeAt(help->pos());
  QToolTip::showText(help->globalPos(),
                     foldAt(help->pos()) < scene_.folds().size()
                         ? "Click, or press E, to draw more of them"
                     : node ? asToolTip(describe(cursor_, node->function(), node->look()))
                            : QString(),
                     this);
  return true;
}

} // namespace lanescope::views
