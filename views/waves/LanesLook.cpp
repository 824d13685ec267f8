#include "views/waves/LanesLook.h"

#include "core/runs/Footprint.h"
#include "core/text/Names.h"
#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QPainter>
#include <bit>

namespace lanescope::views {

using launch::Mask;
using runs::Row;

namespace {

QFont stripFont() {
  QFont font = codeFont();
  font.setPointSizeF(font.pointSizeF() * 0.92);
  return font;
}

QColor litColour(bool isWhole, double strength = 1) {
  const Theme& theme = Theme::current();
  return theme.tint(isWhole ? theme.accent : theme.divergent, strength * (theme.dark ? 0.85 : 0.8));
}

/// Takes its room off the right of the box.
void paintBadge(QPainter& painter, QRect& box, const QString& text, const QColor& hue,
                bool isStrong) {
  const Theme& theme = Theme::current();
  painter.setFont(scaledFont(0.82, isStrong));
  const int width = painter.fontMetrics().horizontalAdvance(text) + 10;
  if (text.isEmpty() || width > box.width())
    return;
  const QRectF pill(box.right() - width, box.top() + 1.5, width, box.height() - 3);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.tint(hue, isStrong ? 0.2 : 0.1));
  painter.drawRoundedRect(pill, 4, 4);
  painter.setPen(hue);
  letter(painter, pill, Qt::AlignHCenter, text);
  box.setRight(box.right() - width - 3);
}

} // namespace

bool hasLines(const Cursor& cursor) {
  return cursor.trace().origin().gpuSource;
}

QString nameOfKernel(const Cursor& cursor, const std::string& kernel) {
  const trace::SymbolId function =
      text::Names(cursor.trace(), cursor.runs()->step.valid() ? cursor.runs()->step : cursor.step())
          .findFunction(kernel);
  QString name = function.valid() ? cursor.nameOf(function) : oneLine(kernel);
  name.remove("(anonymous namespace)::");
  return name.mid(name.startsWith("void ") ? 5 : 0).section('(', 0, 0);
}

QString nameOfWave(const Cursor& cursor) {
  const Runs& runs = cursor.runs();
  const launch::WaveId wave = runs->history ? runs->history->wave() : runs->wave;
  return !runs.launch()
             ? QString()
             : nameOfKernel(cursor, runs.launch()->kernel) + ", block " +
                   qt(launch::spell(wave.block)) + ", wave " + QString::number(wave.rank);
}

LanesLook::LanesLook(const Cursor& cursor, bool byLine)
    : history_(cursor.runs()->history), profile_(cursor.runs()->profile),
      byLine_(byLine && hasLines(cursor)) {
  if (hasLines(cursor))
    source_ = qt(cursor.trace().origin().inputText).split('\n');
  if (const runs::Launch* launch = cursor.runs().launch())
    shape_ = launch->shape;
  if (!cursor.runs().profile() || profile_->step() != history_->step() ||
      cursor.runs()->isHistoryStale)
    return;
  for (const launch::Finding& finding : profile_->launch().findings)
    for (const launch::Sighting* seen :
         {&finding.at, finding.other && finding.other->clock > 0 ? &*finding.other : &finding.at})
      if (const auto [wave, lane] = runs::waveOf(*seen, profile_->launch());
          wave == history_->wave())
        if (const auto row = history_->rowOf(*seen, lane))
          findings_.emplace(*row, std::pair(lane, &finding));
}

int LanesLook::textHeight() {
  return QFontMetrics(stripFont()).height() + 2;
}

int LanesLook::laneWidth(int width) const {
  return std::clamp<int>(width * 47 / 100 / history_->width(), 3, textHeight());
}

LanesLook::Events LanesLook::eventsOf(std::size_t strip) const {
  // A loop on one line is one strip, however long it runs.
  constexpr Row furthest = 200;
  const Row first = firstRowOf(strip);
  const Row last = lastRowOf(strip);
  Events events;
  for (Row row = first; row <= std::min(last, first + furthest); ++row)
    events.hasBarrier |= history_->isBarrier(row);
  if (const auto row = history_->dearestAccess(first, std::min(last, first + furthest)))
    events.access = history_->accessAt(*row);
  for (auto each = findings_.lower_bound(first); each != findings_.upper_bound(last); ++each) {
    events.faulty |= Mask{1} << each->second.first;
    events.finding = each->second.second;
  }
  return events;
}

void LanesLook::paintHeading(QPainter& painter, const QRect& box,
                             std::optional<unsigned> lane) const {
  const Theme& theme = Theme::current();
  const int each = laneWidth(box.width());
  painter.setFont(scaledFont(0.8));
  const auto leftOf = [&](unsigned number) {
    return box.left() + margin + static_cast<int>(number) * each;
  };
  const int room = painter.fontMetrics().horizontalAdvance("000");
  for (unsigned number = 0; number < history_->width(); ++number)
    if (number == lane || (number % (4 * each >= room + 6 ? 4 : 8) == 0 &&
                           (!lane || std::abs(leftOf(number) - leftOf(*lane)) >= room))) {
      painter.setFont(scaledFont(0.8, number == lane));
      painter.setPen(number == lane ? theme.text : theme.dim);
      letter(painter, QRect(leftOf(number), box.top(), each - 1, box.height()), Qt::AlignHCenter,
             QString::number(number));
    }
  int left = leftOf(history_->width()) + 10;
  painter.setFont(scaledFont(0.8));
  for (const auto& [colour, words] : {std::pair(litColour(true), "all lanes"),
                                      {litColour(false), "some"},
                                      {theme.tint(theme.dim, 0.3), "waiting"},
                                      {theme.convergent, "barrier"}}) {
    const int width = painter.fontMetrics().horizontalAdvance(words);
    if (left + 11 + width > box.right())
      break;
    painter.fillRect(left, box.center().y() - 3, 8, 8, colour);
    painter.setPen(theme.dim);
    letter(painter, QRect(left + 11, box.top(), width, box.height()), Qt::AlignLeft, words);
    left += width + 20;
  }
}

void LanesLook::paintStrip(QPainter& painter, const QRect& box, std::size_t strip,
                           std::optional<unsigned> lane) const {
  const Theme& theme = Theme::current();
  const bool hasText = box.height() >= textHeight();
  const Mask active = history_->lanesAt(firstRowOf(strip));
  const Mask living = history_->livingAt(firstRowOf(strip));
  const Events events = eventsOf(strip);
  const int each = laneWidth(box.width());
  const int gap = each > 9 ? 2 : 1;
  const auto cellOf = [&](unsigned number) {
    return QRect(box.left() + margin + static_cast<int>(number) * each, box.top(), each - gap,
                 box.height() - (hasText ? 1 : 0));
  };
  if (lane || events.finding)
    painter.fillRect(box,
                     theme.tint(lane ? theme.accent : theme.removed, theme.dark ? 0.22 : 0.13));
  const QColor lit = litColour(active == living);
  for (const unsigned number : launch::LanesOf(living))
    if (const QRect cell = cellOf(number); (active >> number & 1) != 0)
      painter.fillRect(cell, (events.faulty >> number & 1) != 0 ? theme.removed
                             : events.hasBarrier                ? theme.tint(theme.convergent, 0.3)
                                                                : lit);
    else
      painter.fillRect(cell.center().x(), box.top(), 1, box.height(), theme.tint(theme.dim, 0.3));
  for (const unsigned number : launch::LanesOf(events.hasBarrier ? active : 0))
    painter.fillRect(cellOf(number).left(), box.top() + box.height() / 3, each,
                     std::max(box.height() / 3, 1), theme.convergent);
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(theme.text, 1.5));
  for (const unsigned number : launch::LanesOf(hasText ? events.faulty : 0)) {
    const QRectF cross = QRectF(cellOf(number)).adjusted(0.5, 4, -0.5, -4);
    painter.drawLine(cross.topLeft(), cross.bottomRight());
    painter.drawLine(cross.topRight(), cross.bottomLeft());
  }
  if (lane && *lane < history_->width())
    painter.drawRect(QRectF(cellOf(*lane)).adjusted(-0.5, 0, 0.5, 0));
  if (hasText)
    paintText(painter, box.adjusted(cellOf(history_->width()).left() - box.left() + 4, 0, -4, 0),
              strip, events);
}

void LanesLook::paintText(QPainter& painter, QRect box, std::size_t strip,
                          const Events& events) const {
  const Theme& theme = Theme::current();
  const Row row = firstRowOf(strip);
  if (events.finding)
    paintBadge(painter, box, qt(nameOf(events.finding->kind)), theme.removed, true);
  else if (const auto& access = events.access)
    paintBadge(painter, box, qt(runs::costOf(*access)),
               runs::isWasteful(*access) ? theme.divergent : theme.dim, runs::isWasteful(*access));
  painter.setFont(stripFont());
  const QFontMetrics metrics = painter.fontMetrics();
  const int line = history_->lineAt(row);
  if (!source_.isEmpty()) {
    const int width = metrics.horizontalAdvance(QString::number(source_.size()) + '0');
    painter.setPen(theme.dim);
    if (line > 0 && (byLine_ || row == 0 || history_->lineAt(row - 1) != line))
      letter(painter, QRect(box.left(), box.top(), width - 4, box.height()), Qt::AlignRight,
             QString::number(line));
    box.setLeft(box.left() + width + 3);
  }
  constexpr unsigned deepestIndent = 6;
  const QString text = byLine_ ? oneLine(source_.value(line - 1).simplified().toStdString())
                               : QString(std::min(history_->depthAt(row), deepestIndent), ' ') +
                                     oneLine(history_->site(history_->siteAt(row)).text);
  painter.setPen(events.hasBarrier ? theme.convergent : theme.text);
  letter(painter, box, Qt::AlignLeft, fitted(painter, text, Qt::ElideRight, box.width()));
}

QString LanesLook::describe(std::size_t strip, std::optional<unsigned> lane) const {
  const Row row = firstRowOf(strip);
  const Events events = eventsOf(strip);
  const Mask active = history_->lanesAt(row);
  const std::uint64_t rank =
      std::uint64_t{history_->wave().rank} * history_->width() + lane.value_or(0);
  return joinLines(
      {oneLine(source_.value(history_->lineAt(row) - 1).simplified().toStdString()),
       byLine_ ? counted(lastRowOf(strip) - row + 1, "instruction")
               : oneLine(history_->site(history_->siteAt(row)).text),
       QString("%1 of %2 lanes active").arg(std::popcount(active)).arg(history_->width()),
       !lane || rank >= launch::volumeOf(shape_.block)
           ? QString()
           : QString("Lane %1 is thread %2, and %3")
                 .arg(*lane)
                 .arg(qt(launch::spell(launch::placeOf(rank, shape_.block))),
                      (active >> *lane & 1) != 0                    ? "runs"
                      : (history_->livingAt(row) >> *lane & 1) != 0 ? "waits"
                                                                    : "has ended"),
       events.finding ? oneLine(launch::describe(*events.finding)) : ""});
}

void paintOverview(QPainter& painter, const QRect& box, const runs::WaveHistory& history) {
  const auto& shares = history.overview();
  QImage image(static_cast<int>(history.width()), static_cast<int>(shares.size()),
               QImage::Format_RGB32);
  for (int y = 0; y < image.height(); ++y) {
    const Mask living = history.livingAt(std::uint64_t{history.size()} * y / shares.size());
    bool isWhole = true;
    for (const unsigned lane : launch::LanesOf(living))
      isWhole = isWhole && shares[y][lane] > 230;
    for (int x = 0; x < image.width(); ++x)
      image.setPixelColor(x, y, litColour(isWhole, shares[y][x] / 255.0));
  }
  // Smoothing down the rows keeps a short stretch in sight. Across, it would blur the lanes.
  if (image.height() > box.height())
    image =
        image.scaled(image.width(), box.height(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  painter.drawImage(box, image.scaled(box.size()));
}

Picture lanesPicture(const Cursor& cursor, bool byLine) {
  constexpr std::size_t mostStrips = 40;
  constexpr int border = 10;
  constexpr int overviewWidth = 64;
  const Runs& runs = cursor.runs();
  if (!runs->history)
    throw std::runtime_error(runs->obstacle.isEmpty() ? "run a kernel first"
                                                      : runs->obstacle.toStdString());
  const auto look = std::make_shared<LanesLook>(cursor, byLine);
  const std::size_t count = std::min(look->strips(), mostStrips);
  const std::size_t present = look->stripOf(runs->row);
  const std::size_t first =
      std::min(present - std::min(present, count / 2), look->strips() - count);
  const int height = LanesLook::textHeight();
  const int left = border + (count < look->strips() ? overviewWidth + border : 0);
  const QRect all(left, border + 2 * height + 6, 56 * height, static_cast<int>(count) * height);
  const QString title =
      nameOfWave(cursor) + QString(", simulated at step %1").arg(runs->history->step().value);
  return {
      {all.right() + border, all.bottom() + border}, [=](QPainter& painter) {
        const Theme& theme = Theme::current();
        painter.setPen(theme.text);
        painter.setFont(scaledFont(1, true));
        letter(painter, QRect(border + LanesLook::margin, border, all.width(), height),
               Qt::AlignLeft, title);
        look->paintHeading(painter, {left, all.top() - height, all.width(), height}, std::nullopt);
        for (std::size_t i = 0; i < count; ++i)
          look->paintStrip(painter,
                           {left, all.top() + static_cast<int>(i) * height, all.width(), height},
                           first + i, std::nullopt);
        if (count == look->strips())
          return;
        const QRect whole(border, all.top(), overviewWidth, all.height());
        paintOverview(painter, whole, look->history());
        const double scale = static_cast<double>(whole.height()) / look->history().size();
        painter.setPen(QPen(theme.text, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(
            whole.left() - 2, whole.top() + scale * look->firstRowOf(first), whole.width() + 4,
            scale * (look->lastRowOf(first + count - 1) + 1 - look->firstRowOf(first))));
      }};
}

} // namespace lanescope::views
