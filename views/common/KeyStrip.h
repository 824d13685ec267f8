// A legend as a line of samples with their meanings. It wraps, so none is ever hidden.
#pragma once

#include <QWidget>
#include <functional>
#include <vector>

namespace lanescope::views {

class KeyStrip : public QWidget {
public:
  struct Entry {
    QString text;
    /// Is given the middle of a box of 16 by 12. Without it, the text is a title.
    std::function<void(QPainter&, QPointF)> paint;
  };

  static Entry swatch(const QString& text, const QColor& fill);

  explicit KeyStrip(const QString& name);

  void setEntries(std::vector<Entry> entries);
  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override;
  QSize sizeHint() const override { return {width(), heightForWidth(width())}; }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  std::vector<QRect> placesAt(int width) const;

  std::vector<Entry> entries_;
};

} // namespace lanescope::views
