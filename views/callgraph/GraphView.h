// Zooming, panning and picking in the call graph, by mouse and by key.
#pragma once

#include "views/callgraph/GraphScene.h"

#include <QGraphicsView>

namespace lanescope::views {

class GraphView : public QGraphicsView {
  Q_OBJECT
public:
  GraphView(Cursor& cursor, GraphScene& scene);

  /// Shows the whole graph, and keeps it so through resizes until the user zooms or pans.
  void fit();
  /// As fit(), unless that would make the names too small to read.
  void fitIfLegible();
  void zoom(double factor);
  /// Pans just enough for the selected function to be in sight.
  void revealSelection();

Q_SIGNALS:
  void focusRequested();

protected:
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;

private:
  void fitAtLeast(double smallestScale);
  NodeItem* nodeAt(QPoint position) const;
  void selectNeighbour(QPointF direction);

  Cursor& cursor_;
  GraphScene& scene_;
  /// Set while the view keeps itself fitted.
  std::optional<double> smallestFit_;
  QPoint pressed_;
};

} // namespace lanescope::views
