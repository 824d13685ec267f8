// Single lines of text, in the painter's font and pen. A pane paints the same few words over and
// over, and shaping them costs as much as drawing them, so on a widget each is shaped once. A
// picture gets plain text, which its reader can search.
#pragma once

#include <QPainter>

namespace lanescope::views {

void letter(QPainter& painter, QPointF baseline, const QString& text);

/// Halfway down the box, and not clipped to it.
void letter(QPainter& painter, const QRectF& box, Qt::Alignment side, const QString& text);

double letteredWidth(const QPainter& painter, const QString& text);

/// The text itself, if it fits.
QString fitted(const QPainter& painter, const QString& text, Qt::TextElideMode mode, double width);

} // namespace lanescope::views
