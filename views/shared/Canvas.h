// A view of a laid-out graph that zooms with the wheel or keys and pans by dragging. The layout is
// made off the window's thread, and one that a newer request has overtaken is stopped.
#pragma once

#include "core/layout/GraphLayout.h"

#include <QGraphicsView>
#include <QThreadPool>

namespace lanescope::views {

class Canvas : public QGraphicsView {
public:
  Canvas(QGraphicsScene& scene, const QString& name);
  ~Canvas() override { stop_.request_stop(); }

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

  /// `done` gets the placement, or why there is none.
  void layOut(std::function<layout::Placement(const std::stop_token&)> work,
              std::function<void(const layout::Placement&, const QString& failure)> done);
  /// Whether the last layout asked for has been delivered.
  bool settled() const { return doneJob_ == job_; }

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

private:
  void fitAtLeast(double smallestScale);
  void makeRoom();

  /// Set while the view keeps itself fitted.
  std::optional<double> smallestFit_;
  std::optional<QPoint> pressed_;
  std::uint64_t job_ = 0;
  std::uint64_t doneJob_ = 0;
  std::stop_source stop_;
  QThreadPool worker_;
};

/// Whether the view is zoomed out so far that text could not be read.
bool isDistant(const QPainter& painter);

} // namespace lanescope::views
