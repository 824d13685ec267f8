#include "views/callgraph/GraphView.h"

#include "views/shared/Text.h"

#include <QApplication>
#include <QToolTip>
#include <QWheelEvent>

namespace lanescope::views {
namespace {

constexpr double smallestScale = 0.02;
constexpr double smallestLegibleScale = 0.55;
constexpr double largestFit = 1.15;
constexpr double largestScale = 4;
constexpr double zoomStep = 1.25;

} // namespace

GraphView::GraphView(Cursor& cursor, GraphScene& scene)
    : QGraphicsView(&scene), cursor_(cursor), scene_(scene) {
  setObjectName("Graph");
  setAccessibleName("Call graph");
  setFrameShape(QFrame::NoFrame);
  setRenderHint(QPainter::Antialiasing);
  setDragMode(ScrollHandDrag);
  setInteractive(false);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setAcceptDrops(false);
}

void GraphView::fit() {
  fitAtLeast(smallestScale);
}

void GraphView::fitIfLegible() {
  fitAtLeast(smallestLegibleScale);
}

void GraphView::fitAtLeast(double smallest) {
  smallestFit_ = smallest;
  const QRectF graph = scene_.sceneRect();
  if (graph.isEmpty())
    return;
  const double fitting =
      std::min(viewport()->width() / graph.width(), viewport()->height() / graph.height());
  const double scale = std::clamp(fitting, smallest, largestFit);
  setTransform(QTransform::fromScale(scale, scale));
  // Room around the graph lets it be dragged and zoomed about any point.
  const double slack = std::max({graph.width(), graph.height(), 2000.0});
  setSceneRect(graph.adjusted(-slack, -slack, slack, slack));
  centerOn(graph.center());
  if (fitting < smallest)
    revealSelection();
}

void GraphView::zoom(double factor) {
  smallestFit_.reset();
  const double now = transform().m11();
  const double wanted = std::clamp(now * factor, smallestScale, largestScale);
  scale(wanted / now, wanted / now);
}

void GraphView::revealSelection() {
  if (const NodeItem* node = scene_.nodeOf(cursor_.function()))
    if (!viewport()->rect().contains(mapFromScene(node->sceneBoundingRect()).boundingRect()))
      ensureVisible(node, 30, 30);
}

void GraphView::resizeEvent(QResizeEvent* event) {
  QGraphicsView::resizeEvent(event);
  if (smallestFit_)
    fitAtLeast(*smallestFit_);
}

void GraphView::wheelEvent(QWheelEvent* event) {
  constexpr double oneNotch = 120;
  const QPoint mouse = event->position().toPoint();
  const QPointF under = mapToScene(mouse);
  zoom(std::pow(zoomStep, event->angleDelta().y() / oneNotch));
  centerOn(under + mapToScene(viewport()->rect().center()) - mapToScene(mouse));
}

NodeItem* GraphView::nodeAt(QPoint position) const {
  for (QGraphicsItem* item : items(position))
    if (auto* node = dynamic_cast<NodeItem*>(item))
      return node;
  return nullptr;
}

void GraphView::mousePressEvent(QMouseEvent* event) {
  pressed_ = event->pos();
  QGraphicsView::mousePressEvent(event);
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
  QGraphicsView::mouseReleaseEvent(event);
  if ((event->pos() - pressed_).manhattanLength() > QApplication::startDragDistance())
    smallestFit_.reset();
  else if (const NodeItem* node = nodeAt(event->pos()); node && node->function().valid())
    cursor_.select(node->function());
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
  pressed_ = QPoint(-QWIDGETSIZE_MAX, 0); // The release that follows is no click.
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
  case Qt::Key_Plus:
  case Qt::Key_Equal:
    return zoom(zoomStep);
  case Qt::Key_Minus:
    return zoom(1 / zoomStep);
  case Qt::Key_0:
    return fit();
  case Qt::Key_Return:
    Q_EMIT focusRequested();
    return;
  default:
    QGraphicsView::keyPressEvent(event);
  }
}

bool GraphView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip)
    return QGraphicsView::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const NodeItem* node = nodeAt(help->pos());
  QToolTip::showText(
      help->globalPos(),
      node ? asToolTip(describe(cursor_, node->function(), node->look())) : QString(), this);
  return true;
}

} // namespace lanescope::views
