#include "views/graph/Canvas.h"

#include "core/job/Slots.h"
#include "views/common/Pane.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QApplication>
#include <QPainter>
#include <QScrollBar>
#include <QToolButton>
#include <QWheelEvent>

namespace lanescope::views {
namespace {

constexpr double smallestScale = 0.02;
constexpr double largestFit = 1.15;
constexpr double largestScale = 4;
constexpr double zoomStep = 1.25;

} // namespace

Canvas::Canvas(QGraphicsScene& scene, const QString& name) : QGraphicsView(&scene) {
  setObjectName(name);
  setAccessibleName(name);
  setFrameShape(QFrame::NoFrame);
  setRenderHint(QPainter::Antialiasing);
  setDragMode(ScrollHandDrag);
  setInteractive(false);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setAcceptDrops(false);
}

QFont graphFont(int pixels, bool bold) {
  QFont font = scaledFont(1, bold);
  font.setPixelSize(pixels);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

bool isDistant(const QPainter& painter) {
  constexpr double smallestWithText = 0.35;
  return painter.worldTransform().m11() < smallestWithText;
}

LaidOut tryLayout(const std::function<layout::Placement()>& place) try {
  return {place()};
} catch (const std::runtime_error& error) {
  return {.failure = error.what()};
}

void Canvas::fit() {
  fitAtLeast(smallestScale);
}

void Canvas::fitIfLegible() {
  fitAtLeast(smallestLegibleScale * std::max(fontMetrics().height() / 17.0, 1.0));
}

/// Room around the graph lets it be dragged and zoomed about any point.
void Canvas::makeRoom() {
  const QRectF graph = scene()->sceneRect();
  const double slack = std::max({graph.width(), graph.height(), 2000.0});
  setSceneRect(graph.adjusted(-slack, -slack, slack, slack));
}

void Canvas::fitAtLeast(double smallest) {
  smallestFit_ = smallest;
  const QRectF graph = scene()->sceneRect();
  if (graph.isEmpty())
    return;
  const double fitting =
      std::min(viewport()->width() / graph.width(), viewport()->height() / graph.height());
  const double scale =
      std::clamp(fitting, smallest, std::max(largestFit, fontMetrics().height() / 14.0));
  setTransform(QTransform::fromScale(scale, scale));
  makeRoom();
  // Of a graph that does not fit, the start is the part to show.
  const QSizeF seen = QSizeF(viewport()->size()) / scale;
  centerOn(graph.center().x(), graph.top() + std::min(graph.height(), seen.height()) / 2);
  if (fitting < smallest)
    revealSelection();
}

void Canvas::zoom(double factor) {
  smallestFit_.reset();
  const double now = transform().m11();
  const double wanted = std::clamp(now * factor, smallestScale, largestScale);
  scale(wanted / now, wanted / now);
}

void Canvas::pin(QPointF scenePoint, QPoint viewPoint) {
  smallestFit_.reset();
  makeRoom();
  const QPoint drift = mapFromScene(scenePoint) - viewPoint;
  horizontalScrollBar()->setValue(horizontalScrollBar()->value() + drift.x());
  verticalScrollBar()->setValue(verticalScrollBar()->value() + drift.y());
}

void Canvas::reveal(const QRectF& box) {
  if (!viewport()->rect().contains(mapFromScene(box).boundingRect()))
    ensureVisible(box, 20, 20);
}

void Canvas::resizeEvent(QResizeEvent* event) {
  QGraphicsView::resizeEvent(event);
  if (smallestFit_)
    fitAtLeast(*smallestFit_);
}

void Canvas::wheelEvent(QWheelEvent* event) {
  constexpr double oneNotch = 120;
  const QPoint mouse = event->position().toPoint();
  const QPointF under = mapToScene(mouse);
  zoom(std::pow(zoomStep, event->angleDelta().y() / oneNotch));
  pin(under, mouse);
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  pressed_ = event->pos();
  QGraphicsView::mousePressEvent(event);
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  QGraphicsView::mouseReleaseEvent(event);
  const auto pressed = std::exchange(pressed_, std::nullopt);
  if (pressed && (event->pos() - *pressed).manhattanLength() > QApplication::startDragDistance())
    smallestFit_.reset();
  else if (pressed)
    clicked(event->pos());
}

void Canvas::mouseDoubleClickEvent(QMouseEvent*) {
  fit();
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
  case Qt::Key_Plus:
  case Qt::Key_Equal:
    return zoom(zoomStep);
  case Qt::Key_Minus:
    return zoom(1 / zoomStep);
  case Qt::Key_0:
    return fit();
  default:
    QGraphicsView::keyPressEvent(event);
  }
}

void addZoomButtons(QHBoxLayout& header, Canvas& canvas) {
  const auto add = [&](QToolButton* button, auto act) {
    header.addWidget(button);
    job::listen(button, &QToolButton::clicked, &canvas, act);
  };
  add(makeButton("Zoom out", "Zoom out (− or the wheel)", "zoom-out"),
      [&canvas] { canvas.zoom(0.8); });
  add(makeButton("Zoom in", "Zoom in (+ or the wheel)", "zoom-in"),
      [&canvas] { canvas.zoom(1.25); });
  add(makeButton("Fit", "Show the whole graph (0)", "fit"), &Canvas::fit);
}

} // namespace lanescope::views
