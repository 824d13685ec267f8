#include "views/common/KeyStrip.h"

#include "views/common/Lettering.h"
#include "views/common/Theme.h"

#include <QPainter>

namespace lanescope::views {
namespace {

constexpr int stripMargin = 8;
constexpr int sampleWidth = 20;

} // namespace

KeyStrip::Entry KeyStrip::swatch(const QString& text, const QColor& fill) {
  return {text, [fill](QPainter& painter, QPointF at) {
            painter.setPen(Theme::current().tint(Theme::current().dim, 0.5));
            painter.setBrush(fill);
            painter.drawRoundedRect(QRectF(at - QPointF(7, 5), QSizeF(14, 10)), 2, 2);
          }};
}

KeyStrip::KeyStrip(const QString& name) {
  setObjectName(name);
  setFont(scaledFont(0.88));
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void KeyStrip::setEntries(std::vector<Entry> entries) {
  const int before = heightForWidth(width());
  entries_ = std::move(entries);
  if (heightForWidth(width()) != before)
    updateGeometry();
  update();
}

std::vector<QRect> KeyStrip::placesAt(int width) const {
  std::vector<QRect> places;
  QPoint at(stripMargin, 2);
  for (const Entry& entry : entries_) {
    const QSize size(fontMetrics().horizontalAdvance(entry.text) + (entry.paint ? sampleWidth : 0) +
                         2,
                     fontMetrics().height() + 2);
    if (at.x() > stripMargin && at.x() + size.width() > width)
      at = {stripMargin, at.y() + size.height()};
    places.emplace_back(at, size);
    at.rx() += size.width() + stripMargin;
  }
  return places;
}

int KeyStrip::heightForWidth(int width) const {
  return entries_.empty() ? 0 : placesAt(width).back().bottom() + 4;
}

void KeyStrip::paintEvent(QPaintEvent*) {
  const Theme& theme = Theme::current();
  QPainter painter(this);
  painter.fillRect(rect(), theme.base);
  painter.fillRect(0, 0, width(), 1, theme.tint(theme.rule, 0.6));
  painter.setRenderHint(QPainter::Antialiasing);
  const std::vector<QRect> places = placesAt(width());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto& [text, paint] = entries_[i];
    if (paint) {
      painter.save();
      paint(painter, {places[i].left() + 8.0, QRectF(places[i]).center().y()});
      painter.restore();
    }
    painter.setPen(paint ? theme.dim : theme.text);
    letter(painter, places[i].adjusted(paint ? sampleWidth : 0, 0, 0, 0), Qt::AlignLeft, text);
  }
}

} // namespace lanescope::views
