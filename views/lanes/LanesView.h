// The strips of a wave's history, of which only those in sight are ever looked at.
#pragma once

#include "views/waves/LanesLook.h"

#include <QAbstractScrollArea>

namespace lanescope::views {

class LanesView : public QAbstractScrollArea {
  Q_OBJECT

public:
  explicit LanesView(Cursor& cursor);

  /// The present moment keeps its place on the screen.
  void load(bool byLine);
  /// Shown while there is no history.
  void setPlaceholder(const QString& text);
  void zoom(int direction);
  /// The first row in sight, and one past the last.
  std::pair<runs::Row, runs::Row> rowsInSight() const;
  void centreOn(runs::Row row);

Q_SIGNALS:
  void scrolled();

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  bool viewportEvent(QEvent* event) override;

private:
  int stripHeight() const;
  int presentStrip() const;
  /// Keeps the present strip so many pixels down.
  void fitRange(int y);
  int presentY() const;
  void reveal();
  std::optional<std::size_t> stripAt(QPoint position) const;
  std::optional<unsigned> laneAt(QPoint position) const;

  Cursor& cursor_;
  std::optional<LanesLook> look_;
  QString placeholder_;
  /// How often the height of a strip with text is halved.
  int zoomedOut_ = 0;
  /// Where the present strip was when last painted.
  int lastY_ = 0;
};

} // namespace lanescope::views
