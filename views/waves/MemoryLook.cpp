#include "views/waves/MemoryLook.h"

#include "core/runs/Footprint.h"
#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/waves/LanesLook.h"

#include <QPainter>
#include <QPainterPath>
#include <bit>

namespace lanescope::views {
namespace {

using launch::LanesOf;
using runs::WaveAccess;

/// Where each lane's line ends, and whether it is at a cost.
using Targets = std::array<std::pair<QPointF, bool>, launch::widestWave>;

void write(QPainter& painter, const QRectF& box, const QString& text, const QColor& ink,
           Qt::Alignment side = Qt::AlignHCenter) {
  painter.setPen(ink);
  letter(painter, box, side, text);
}

bool fits(const QPainter& painter, const QString& text, double width) {
  return painter.fontMetrics().horizontalAdvance(text) <= width;
}

/// In the order of their addresses, with a gap wherever some are left out.
Targets paintSectors(QPainter& painter, const QRectF& box, const WaveAccess& access, double text) {
  const Theme& theme = Theme::current();
  constexpr double gap = 0.35;
  std::map<std::uint64_t, double> places;
  double units = 0;
  for (const auto& [address, lanes] : runs::piecesOf(access)) {
    units += places.empty() || places.contains(address - launch::sectorBytes) ? 0 : gap;
    places[address] = units++;
  }
  const double unit = std::min(box.width() / units, box.width() / 4);
  const double left = box.center().x() - unit * units / 2;
  const double byte = unit / launch::sectorBytes;
  const QRectF row(left, box.top(), unit, box.height() - text);
  const bool isWasteful = runs::isWasteful(access);
  Targets targets;
  for (const auto& [address, place] : places)
    painter.fillRect(row.translated(place * unit, 0), theme.tint(theme.dim, 0.13));
  for (const unsigned lane : LanesOf(access.lanes))
    for (std::uint64_t at = access.addresses[lane], end = at + access.bytes; at < end;) {
      const std::uint64_t inSector = at % launch::sectorBytes;
      const std::uint64_t count = std::min(end - at, launch::sectorBytes - inSector);
      const QRectF used(left + places.at(at - inSector) * unit + inSector * byte, row.top(),
                        std::max(count * byte - (count * byte > 4 ? 1 : 0), 1.0), row.height());
      painter.fillRect(used, theme.tint(isWasteful ? theme.divergent : theme.accent, 0.8));
      if (at == access.addresses[lane])
        targets[lane] = {{used.center().x(), used.top()}, isWasteful};
      at += count;
    }
  for (double free = box.left() - 1; const auto& [address, place] : places) {
    const QRectF sector = row.translated(place * unit, 0);
    painter.setPen(QPen(theme.tint(theme.text, 0.85), unit > 24 ? 1.8 : 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(sector);
    const QString offset = (free < box.left() ? "byte " : "") +
                           QString::number(static_cast<std::int64_t>(address - access.start));
    if (sector.left() > free && fits(painter, offset, box.right() - sector.left())) {
      write(painter, {sector.left(), sector.bottom(), unit, text}, offset, theme.dim,
            Qt::AlignLeft);
      free = sector.left() + painter.fontMetrics().horizontalAdvance(offset) + 10;
    }
  }
  return targets;
}

/// The words that one bank is asked for hang below it, one for each pass.
Targets paintBanks(QPainter& painter, const QRectF& box, const WaveAccess& access, double text) {
  const Theme& theme = Theme::current();
  std::array<std::vector<launch::Mask>, launch::bankCount> banks;
  for (const auto& [address, lanes] : runs::piecesOf(access))
    banks[address / launch::bankBytes % launch::bankCount].push_back(lanes);
  const std::size_t deepest = std::ranges::max(banks, {}, &std::vector<launch::Mask>::size).size();
  const double each = box.width() / launch::bankCount;
  const double height = std::min((box.height() - text) / deepest, text + 2);
  Targets targets;
  for (unsigned bank = 0; bank < launch::bankCount; ++bank) {
    const QRectF head(box.left() + bank * each, box.top(), each - 1, text);
    const bool conflicts = access.cost > 0 && banks[bank].size() > 1;
    painter.fillRect(head,
                     theme.tint(conflicts ? theme.divergent : theme.dim, conflicts ? 0.25 : 0.15));
    if (bank % 2 == 0 || fits(painter, "00", each - 1))
      write(painter, head, QString::number(bank), banks[bank].empty() ? theme.dim : theme.text);
    for (double top = head.bottom() + 1; const launch::Mask lanes : banks[bank]) {
      const QRectF word(head.left(), top, head.width(), height - (height > 3 ? 1 : 0));
      painter.fillRect(
          word,
          theme.tint(conflicts && top > head.bottom() + 1 ? theme.divergent : theme.accent, 0.8));
      if (height >= text && fits(painter, "00", each - 1))
        write(painter, word,
              std::has_single_bit(lanes) ? QString::number(std::countr_zero(lanes)) : "+",
              theme.base);
      for (const unsigned lane : LanesOf(lanes))
        if (access.addresses[lane] / launch::bankBytes % launch::bankCount == bank)
          targets[lane] = {{head.center().x(), head.top()}, conflicts};
      top += height;
    }
  }
  return targets;
}

/// The memory whose costs the code is coloured by.
std::optional<launch::LogEntry::Space> spaceOf(const Colouring& colouring) {
  if (colouring.measure == runs::Measure::Conflicts)
    return launch::LogEntry::Space::Shared;
  if (colouring.measure == runs::Measure::Sectors)
    return launch::LogEntry::Space::Global;
  return std::nullopt;
}

} // namespace

std::optional<runs::Row> accessInFocus(const Cursor& cursor) {
  constexpr runs::Row furthest = 4096;
  if (!cursor.runs()->history)
    return std::nullopt;
  const runs::WaveHistory& history = *cursor.runs()->history;
  const runs::Row now = cursor.runs()->row;
  const auto site = history.find(cursor.function(), cursor.value());
  const auto ran = !site                           ? std::nullopt
                   : history.lastRunOf(*site, now) ? history.lastRunOf(*site, now)
                                                   : history.nextRunOf(*site, now);
  const runs::Row row = ran.value_or(now);
  if (history.dearestAccess(row, row) && (row != now || !cursor.runs()->isAtLine))
    return row;
  const std::size_t stretch = history.stretchOf(row);
  if (const auto dearest =
          hasLines(cursor)
              ? history.dearestAccess(
                    std::max(history.lineStarts()[stretch], row - std::min(row, furthest)),
                    std::min(history.endOfStretch(stretch), row + furthest),
                    spaceOf(cursor.colouring()))
              : std::nullopt)
    return dearest;
  for (runs::Row earlier = row; earlier-- > row - std::min(row, furthest);)
    if (history.dearestAccess(earlier, earlier))
      return earlier;
  return history.dearestAccess(row, std::min(history.size() - 1, row + furthest));
}

QString titleOfAccess(const runs::WaveHistory& history, runs::Row row) {
  const WaveAccess access = history.accessAt(row).value_or(WaveAccess());
  const runs::Site& site = history.site(history.siteAt(row));
  return (history.lineAt(row) > 0 ? QString("Line %1: ").arg(history.lineAt(row))
          : site.name.empty()     ? ""
                                  : oneLine(site.name) + ": ") +
         (access.kind == launch::LogEntry::Kind::Load    ? "load from "
          : access.kind == launch::LogEntry::Kind::Store ? "store to "
                                                         : "atomic on ") +
         (access.space == launch::LogEntry::Space::Shared ? "shared" : "global") + " memory, " +
         qt(runs::costOf(access));
}

void paintAccess(QPainter& painter, const QRectF& box, const WaveAccess& access, unsigned width,
                 std::optional<unsigned> lane) {
  const Theme& theme = Theme::current();
  const bool isShared = access.space == launch::LogEntry::Space::Shared;
  painter.setFont(scaledFont(0.8));
  const double text = painter.fontMetrics().height() + 2;
  const QRectF body = box.adjusted(painter.fontMetrics().horizontalAdvance("sectors") + 8, 0, 0, 0);
  const double lower = isShared ? body.height() * (access.cost > 1 ? 0.6 : 0.45)
                                : std::min(body.height() * 0.4, 3 * text);
  const QRectF pieces(body.left(), body.bottom() - lower, body.width(), lower);
  write(painter, {box.topLeft(), QSizeF(1, text)}, "lanes", theme.dim, Qt::AlignLeft);
  write(painter, {box.left(), pieces.top(), 1, text}, isShared ? "banks" : "sectors", theme.dim,
        Qt::AlignLeft);
  const Targets targets = (isShared ? paintBanks : paintSectors)(painter, pieces, access, text);
  const double each = body.width() / width;
  for (unsigned number = 0; number < width; ++number) {
    const QRectF cell(body.left() + number * each, body.top(), each - 1, text);
    const bool isActive = (access.lanes >> number & 1) != 0;
    painter.fillRect(cell, theme.tint(isActive ? theme.accent : theme.dim, number == lane ? 0.55
                                                                           : isActive     ? 0.25
                                                                                          : 0.08));
    if (number % (fits(painter, "00", each - 1) ? 1 : 4) == 0)
      write(painter, cell, QString::number(number), isActive ? theme.text : theme.dim);
    if (!isActive)
      continue;
    const auto [end, isCostly] = targets[number];
    const QPointF start(cell.center().x(), cell.bottom());
    const QPointF pull(0, (end.y() - start.y()) / 2);
    QPainterPath path(start);
    path.cubicTo(start + pull, end - pull, end);
    painter.strokePath(
        path, number == lane ? QPen(theme.text, 1.8)
                             : QPen(theme.tint(isCostly ? theme.divergent : theme.accent, 0.6), 1));
  }
}

Picture memoryPicture(const Cursor& cursor) {
  const auto history = cursor.runs()->history;
  const auto row = accessInFocus(cursor);
  const auto access = row ? history->accessAt(*row) : std::nullopt;
  if (!row || !access)
    throw std::runtime_error(history
                                 ? "this wave has no access to global or shared memory near here"
                                 : "run a kernel first");
  const int text = QFontMetrics(scaledFont(1)).height();
  const QRect all(14, 12, 50 * text,
                  (access->space == launch::LogEntry::Space::Shared && access->cost > 3 ? 24 : 16) *
                      text);
  return {all.size() + QSize(28, 20),
          [=, title = titleOfAccess(*history, *row), wave = nameOfWave(cursor)](QPainter& painter) {
            const Theme& theme = Theme::current();
            painter.setFont(scaledFont(1, true));
            write(painter, {all.topLeft(), QSizeF(all.width(), text)}, title, theme.text,
                  Qt::AlignLeft);
            painter.setFont(scaledFont(0.9));
            write(painter, {all.topLeft(), QSizeF(all.width(), text)}, wave + ", simulated",
                  theme.dim, Qt::AlignRight);
            paintAccess(painter, all.adjusted(0, 2 * text, 0, -4 * text), *access, history->width(),
                        std::nullopt);
            painter.setFont(scaledFont(1));
            painter.setPen(theme.text);
            painter.drawText(all.adjusted(0, all.height() - 7 * text / 2, 0, 0), Qt::TextWordWrap,
                             oneLine(runs::explainCost(*access)));
          }};
}

} // namespace lanescope::views
