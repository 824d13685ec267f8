#include "views/cfg/BlockSummary.h"

#include "views/common/Lettering.h"
#include "views/common/Theme.h"

#include <QPainter>

namespace lanescope::views {
namespace {

struct BlockMark {
  const char* glyph;
  const char* meaning;
  QColor Theme::* colour;
  bool (*isOn)(const BlockLook&);
};

constexpr std::array blockMarks{
    BlockMark{"◆", "divergent branch", &Theme::divergent,
              [](const BlockLook& block) { return block.divergentBranch; }},
    BlockMark{"↻", "loop", &Theme::accent, [](const BlockLook& block) { return block.headsCycle; }},
    BlockMark{"▲", "convergent call at risk", &Theme::convergent, [](const BlockLook& block) {
                return std::ranges::any_of(block.rows, &BlockLook::Row::atRisk);
              }}};

KeyStrip::Entry glyphEntry(const char* glyph, const char* meaning, const QColor& colour) {
  return {meaning, [=](QPainter& painter, QPointF at) {
            painter.setPen(colour);
            painter.drawText(QRectF(at, at), Qt::AlignCenter | Qt::TextDontClip, glyph);
          }};
}

} // namespace

void paintSummary(QPainter& painter, const QRectF& box, const BlockLook& block) {
  constexpr int smallestText = 7;
  const Theme& theme = Theme::current();
  const QRectF room = painter.worldTransform().mapRect(box).adjusted(2, 0, -2, 0);
  QFont font = scaledFont(1, true);
  font.setPixelSize(std::clamp(qRound(room.height() * 0.9), smallestText,
                               std::max(QFontInfo(font).pixelSize(), smallestText)));
  if (room.height() < smallestText - 2)
    return;
  painter.save();
  painter.resetTransform();
  painter.setFont(font);
  QString glyphs;
  for (const BlockMark& mark : blockMarks)
    glyphs += mark.isOn(block) ? QString(" ") + mark.glyph : "";
  const bool hasTwoLines =
      !block.lines.isEmpty() && room.height() >= 2 * painter.fontMetrics().height() - 2;
  const QString lines =
      hasTwoLines || block.lines.isEmpty() ? "" : " :" + block.lines.section(' ', 1);
  // Smaller letters come before a shorter name.
  constexpr int smallestToFit = 10;
  while (font.pixelSize() > smallestToFit &&
         letteredWidth(painter, block.name + lines + glyphs) > room.width()) {
    font.setPixelSize(font.pixelSize() - 1);
    painter.setFont(font);
  }
  const QFontMetricsF metrics(font);
  const double marksWidth = letteredWidth(painter, glyphs);
  const double spare = room.width() - marksWidth;
  const QString suffix = letteredWidth(painter, lines) < spare / 2 ? lines : "";
  const QString name =
      fitted(painter, block.name, Qt::ElideRight, spare - letteredWidth(painter, suffix)) + suffix;
  QPointF at(room.center().x() - (letteredWidth(painter, name) + marksWidth) / 2,
             room.center().y() + metrics.ascent() - metrics.height() * (hasTwoLines ? 1 : 0.5));
  painter.setPen(theme.text);
  letter(painter, at, name);
  at.rx() += letteredWidth(painter, name);
  for (const BlockMark& mark : blockMarks)
    if (const QString glyph = QString(" ") + mark.glyph; mark.isOn(block)) {
      painter.setPen(theme.*mark.colour);
      letter(painter, at, glyph);
      at.rx() += letteredWidth(painter, glyph);
    }
  if (hasTwoLines) {
    font.setBold(false);
    painter.setFont(font);
    painter.setPen(theme.tint(theme.text, 0.75));
    letter(painter, QRectF(room.left(), room.center().y(), room.width(), metrics.height()),
           Qt::AlignHCenter, fitted(painter, block.lines, Qt::ElideLeft, room.width()));
  }
  painter.restore();
}

std::vector<KeyStrip::Entry> keyOf(const std::vector<BlockLook>& blocks) {
  const Theme& theme = Theme::current();
  std::vector<KeyStrip::Entry> entries{
      glyphEntry("●", "divergent value", theme.divergent),
      KeyStrip::swatch("only some lanes", theme.tint(theme.divergent, 0.2))};
  for (const BlockMark& mark : blockMarks)
    if (std::ranges::any_of(blocks, mark.isOn))
      entries.push_back(glyphEntry(mark.glyph, mark.meaning, theme.*mark.colour));
  return entries;
}

} // namespace lanescope::views
