#include "views/common/ElidedLabel.h"

#include "views/common/Text.h"

#include <QEvent>
#include <QPainter>

namespace lanescope::views {

ElidedLabel::ElidedLabel(const QString& name, QPalette::ColorRole role) {
  setObjectName(name);
  setTextFormat(Qt::PlainText);
  setForegroundRole(role);
}

bool ElidedLabel::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip)
    setToolTip(sizeHint().width() > width() ? asToolTip(text()) : QString());
  return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setPen(palette().color(foregroundRole()));
  const QRect room = contentsRect();
  const bool fits = sizeHint().width() <= width();
  painter.drawText(room, static_cast<int>(alignment()),
                   fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, room.width()));
}

} // namespace lanescope::views
