#include "views/common/Lettering.h"

#include <qapplicationstatic.h>

#include <QCache>
#include <QGlyphRun>
#include <QTextLayout>

namespace lanescope::views {
namespace {

struct Unshaped {
  bool operator==(const Unshaped&) const = default;

  QFont font;
  int dotsPerInch;
  QString text;
};

std::size_t qHash(const Unshaped& key, std::size_t seed) {
  return qHashMulti(seed, key.font, key.text);
}

struct Shaped {
  QList<QGlyphRun> glyphs;
  QSizeF size;
  double ascent;
  /// How it was last cut short, and to what.
  std::pair<Qt::TextElideMode, double> cut;
  QString elided;
};

using ShapedTexts = QCache<Unshaped, Shaped>;
constexpr qsizetype mostShaped = 4000;
Q_APPLICATION_STATIC(ShapedTexts, shapedTexts, mostShaped)

/// Null for a picture. Widgets are painted on the window's thread alone, so the cache has no lock.
Shaped* shapedFor(const QPainter& painter, const QString& text) {
  if (painter.device()->devType() != QInternal::Widget)
    return nullptr;
  const Unshaped key{painter.font(), painter.device()->logicalDpiY(), text};
  if (Shaped* known = shapedTexts->object(key))
    return known;
  QTextLayout layout(text, key.font, painter.device());
  layout.setCacheEnabled(true);
  layout.beginLayout();
  const QTextLine line = layout.createLine();
  layout.endLayout();
  shapedTexts->insert(key, new Shaped{layout.glyphRuns(),
                                      {line.horizontalAdvance(), line.ascent() + line.descent()},
                                      line.ascent()});
  return shapedTexts->object(key);
}

void drawShaped(QPainter& painter, QPointF topLeft, const Shaped& shaped) {
  for (const QGlyphRun& run : shaped.glyphs)
    painter.drawGlyphRun(topLeft, run);
}

} // namespace

void letter(QPainter& painter, QPointF baseline, const QString& text) {
  if (const Shaped* shaped = shapedFor(painter, text))
    drawShaped(painter, baseline - QPointF(0, shaped->ascent), *shaped);
  else
    painter.drawText(baseline, text);
}

void letter(QPainter& painter, const QRectF& box, Qt::Alignment side, const QString& text) {
  const Shaped* shaped = shapedFor(painter, text);
  if (!shaped)
    return painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip,
                            text);
  const QSizeF spare = box.size() - shaped->size;
  const double indent = side.testFlag(Qt::AlignRight)     ? spare.width()
                        : side.testFlag(Qt::AlignHCenter) ? spare.width() / 2
                                                          : 0;
  drawShaped(painter, box.topLeft() + QPointF(indent, spare.height() / 2), *shaped);
}

double letteredWidth(const QPainter& painter, const QString& text) {
  const Shaped* shaped = shapedFor(painter, text);
  return shaped ? shaped->size.width() : QFontMetricsF(painter.font()).horizontalAdvance(text);
}

QString fitted(const QPainter& painter, const QString& text, Qt::TextElideMode mode, double width) {
  const auto elide = [&] { return QFontMetricsF(painter.font()).elidedText(text, mode, width); };
  Shaped* shaped = shapedFor(painter, text);
  if (!shaped)
    return elide();
  if (shaped->size.width() <= width)
    return text;
  if (const std::pair cut(mode, width); std::exchange(shaped->cut, cut) != cut)
    shaped->elided = elide();
  return shaped->elided;
}

} // namespace lanescope::views
