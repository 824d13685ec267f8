// A view of a laid-out graph that zooms with the wheel or keys and pans by dragging.
#pragma once

#include "core/layout/GraphLayout.h"

#include <QBoxLayout>
#include <QGraphicsView>

namespace lanescope::views {

class Canvas : public QGraphicsView {
public:
  Canvas(QGraphicsScene& scene, const QString& name);

  /// Shows the whole graph, and keeps it so through resizes until the user zooms or pans.
  void fit();
  /// As fit(), unless that would make the text too small to read.
  void fitIfLegible();
  bool keepsFitted() const { return smallestFit_.has_value(); }
  void zoom(double factor);
  /// Keeps the zoom, and puts a point of the scene at a point of the view.
  void pin(QPointF scenePoint, QPoint viewPoint);
  /// Pans just enough for the selection to be in sight.
  virtual void revealSelection() = 0;

protected:
  /// A press and release with no drag between.
  virtual void clicked(QPoint position) = 0;
  void reveal(const QRectF& box);

  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  double smallestLegibleScale = 0.7;

private:
  void fitAtLeast(double smallestScale);
  void makeRoom();

  /// Set while the view keeps itself fitted.
  std::optional<double> smallestFit_;
  std::optional<QPoint> pressed_;
};

struct LaidOut {
  layout::Placement placement;
  /// Why there is no placement; or empty.
  QString failure;
};
/// For a job: what `place` gives or throws.
LaidOut tryLayout(const std::function<layout::Placement()>& place);

void addZoomButtons(QHBoxLayout& header, Canvas& canvas);

/// In pixels, so that a graph measures the same on every device.
QFont graphFont(int pixels, bool bold = false);

/// Whether the view is zoomed out so far that text could not be read.
bool isDistant(const QPainter& painter);

} // namespace lanescope::views
