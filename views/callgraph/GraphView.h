// Picking functions in the call graph, by mouse and by key.
#pragma once

#include "views/calls/GraphScene.h"
#include "views/graph/Canvas.h"

namespace lanescope::views {

class GraphView : public Canvas {
  Q_OBJECT
public:
  GraphView(Cursor& cursor, GraphScene& scene);

  void revealSelection() override;

Q_SIGNALS:
  void focusRequested();
  /// A position among the scene's folds.
  void unfoldRequested(std::size_t fold);
  /// For the selected function.
  void menuRequested(QPoint globalPosition);

protected:
  void clicked(QPoint position) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;

private:
  NodeItem* nodeAt(QPoint position) const;
  /// Past the end if there is none.
  std::size_t foldAt(QPoint position) const;
  void selectNeighbour(QPointF direction);

  Cursor& cursor_;
  GraphScene& scene_;
};

} // namespace lanescope::views
