// Cells in rows, of which one is picked by a click or the arrow keys: the blocks of a grid with its
// clusters, or the waves of a block. Millions of cells share pixels.
#pragma once

#include "core/launch/Shape.h"

#include <QWidget>
#include <set>

namespace lanescope::views {

class Picker : public QWidget {
  Q_OBJECT

public:
  explicit Picker(const QString& name);

  struct Contents {
    launch::Dims dims{1, 1, 1};
    launch::Dims cluster{1, 1, 1};
    launch::Dims picked{};
    /// Those with a finding.
    std::set<launch::Dims> faulty;
  };

  void present(Contents contents);

Q_SIGNALS:
  void picked(lanescope::launch::Dims place);

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool event(QEvent* event) override;

private:
  void layOut();
  /// Of so many cells along x and y, from that one.
  QRectF boxOf(const launch::Dims& place, unsigned across = 1, unsigned down = 1) const;
  std::optional<launch::Dims> placeAt(QPointF position) const;

  Contents contents_;
  /// A grid of one axis is wrapped, and layers along z follow one another down.
  std::uint64_t columns_ = 1;
  QSizeF cell_;
};

} // namespace lanescope::views
