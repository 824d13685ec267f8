#include "views/launch/LaunchLook.h"

#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/graph/Canvas.h"

namespace lanescope::views {
namespace {

using explain::LaunchSite;
using explain::Point;

constexpr double smallestPitch = 17;
constexpr double largestPitch = 54;
constexpr double rulerWidth = 34;
constexpr double rulerHeight = 20;
constexpr double ellipsisRoom = 18;
constexpr double clusterGap = 7;
/// How many blocks stand for a size that is not known.
constexpr std::int64_t unknownShown = 4;
constexpr int rowHeight = 19;

double real(std::int64_t number) {
  return static_cast<double>(number);
}

} // namespace

GridLook::GridLook(LaunchSite site, const Point& picked, const QRectF& room)
    : site_(std::move(site)), picked_(picked), pitch_(largestPitch) {
  const auto cluster = site_.clusterSize();
  gap_ = cluster ? clusterGap : 0;
  const double ruler = std::max(
      rulerWidth,
      QFontMetricsF(graphFont(11)).horizontalAdvance(QString::number(picked[1] + 99) + "00"));
  const std::array space{room.width() - ruler - ellipsisRoom,
                         room.height() - rulerHeight - ellipsisRoom};
  std::array<std::int64_t, 2> sizes{};
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    sizes[i] = std::max<std::int64_t>(site_.launch.grid[i].value_or(picked[i] + unknownShown), 1);
    axes_[i].cluster = std::max<std::int64_t>(cluster ? (*cluster)[i].value_or(1) : 1, 1);
    pitch_ = std::min(pitch_, space[i] / real(sizes[i]) - gap_ / real(axes_[i].cluster));
  }
  pitch_ = std::floor(std::max(pitch_, smallestPitch));
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    Axis& axis = axes_[i];
    axis.count = std::clamp<std::int64_t>(
        static_cast<std::int64_t>(space[i] / (pitch_ + gap_ / real(axis.cluster)) + 0.01), 1,
        sizes[i]);
    // Whole clusters where they fit, and a page at a time, so that a click moves nothing.
    if (axis.count < sizes[i] && axis.count > axis.cluster)
      axis.count -= axis.count % axis.cluster;
    axis.first = picked[i] - picked[i] % axis.count;
    axis.count = std::clamp<std::int64_t>(sizes[i] - axis.first, 1, axis.count);
    axis.more = !site_.launch.grid[i] || axis.first + axis.count < sizes[i];
  }
  origin_ = room.topLeft() + QPointF(ruler, rulerHeight + gap_ / 2);
}

double GridLook::offsetOf(const Axis& axis, std::int64_t block) const {
  const std::int64_t clusters = block / axis.cluster - axis.first / axis.cluster;
  return pitch_ * real(block - axis.first) + gap_ * real(clusters);
}

QRectF GridLook::boxOf(std::int64_t x, std::int64_t y) const {
  return {origin_ + QPointF(offsetOf(axes_[0], x), offsetOf(axes_[1], y)), QSizeF(pitch_, pitch_)};
}

std::optional<Point> GridLook::blockAt(QPointF point) const {
  for (std::int64_t y = axes_[1].first; y < axes_[1].first + axes_[1].count; ++y)
    for (std::int64_t x = axes_[0].first; x < axes_[0].first + axes_[0].count; ++x)
      if (boxOf(x, y).contains(point))
        return Point{x, y, picked_[2]};
  return std::nullopt;
}

void GridLook::paintRulers(QPainter& painter) const {
  const auto& [across, down] = axes_;
  const auto write = [&](QPointF centre, const QString& text, bool strong) {
    painter.setFont(graphFont(11, strong));
    painter.setPen(strong ? Theme::current().accent : Theme::current().dim);
    painter.drawText(QRectF(centre, QSizeF()), Qt::AlignCenter | Qt::TextDontClip, text);
  };
  const double top = origin_.y() - gap_ / 2 - rulerHeight / 2;
  const QFontMetricsF metrics(graphFont(11, true));
  const double left = origin_.x() - gap_ / 2 - 7 -
                      metrics.horizontalAdvance(QString::number(down.first + down.count)) / 2;
  const auto every = static_cast<std::int64_t>(std::ceil(
      (metrics.horizontalAdvance(QString::number(across.first + across.count)) + 4) / pitch_));
  for (std::int64_t x = across.first; x < across.first + across.count; ++x)
    if ((x - picked_[0]) % every == 0)
      write({boxOf(x, down.first).center().x(), top}, QString::number(x), x == picked_[0]);
  for (std::int64_t y = down.first; y < down.first + down.count; ++y)
    write({left, boxOf(across.first, y).center().y()}, QString::number(y), y == picked_[1]);
  write({left, top}, "y\\x", false);

  const QRectF last = boxOf(across.first + across.count - 1, down.first + down.count - 1);
  const QPointF middle = (origin_ + last.bottomRight()) / 2;
  if (across.more)
    write({last.right() + ellipsisRoom / 2 + 3, middle.y()}, "…", false);
  if (down.more)
    write({middle.x(), last.bottom() + ellipsisRoom / 2 + 2}, "⋮", false);
}

void GridLook::paint(QPainter& painter) const {
  const Theme& theme = Theme::current();
  const auto& [across, down] = axes_;
  const QColor hue = theme.hueOf(explain::ClusterDims::Kind::Fixed, 0);
  const auto inPickedCluster = [&](std::int64_t x, std::int64_t y) {
    return gap_ > 0 && x / axes_[0].cluster == picked_[0] / axes_[0].cluster &&
           y / axes_[1].cluster == picked_[1] / axes_[1].cluster;
  };
  const auto endOfCluster = [](const Axis& axis, std::int64_t block) {
    return std::min(block - block % axis.cluster + axis.cluster, axis.first + axis.count);
  };
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  for (std::int64_t y = down.first; gap_ > 0 && y < down.first + down.count;
       y = endOfCluster(down, y))
    for (std::int64_t x = across.first; x < across.first + across.count;
         x = endOfCluster(across, x)) {
      const bool picked = inPickedCluster(x, y);
      const std::array ends{endOfCluster(across, x), endOfCluster(down, y)};
      // The grid ends inside this cluster.
      const bool cutOff = (ends[0] == site_.launch.grid[0] && ends[0] % across.cluster != 0) ||
                          (ends[1] == site_.launch.grid[1] && ends[1] % down.cluster != 0);
      painter.setPen(QPen(cutOff   ? theme.removed
                          : picked ? theme.accent
                                   : theme.tint(hue, 0.7),
                          picked ? 1.6 : 1, cutOff ? Qt::DashLine : Qt::SolidLine));
      painter.setBrush(theme.tint(hue, picked ? 0.2 : 0.08));
      painter.drawRoundedRect(
          boxOf(x, y).united(boxOf(ends[0] - 1, ends[1] - 1)).adjusted(-1.5, -1.5, 1.5, 1.5), 5, 5);
    }

  painter.setFont(graphFont(11));
  for (std::int64_t y = down.first; y < down.first + down.count; ++y)
    for (std::int64_t x = across.first; x < across.first + across.count; ++x) {
      const bool picked = x == picked_[0] && y == picked_[1];
      const QRectF box = boxOf(x, y).adjusted(1.5, 1.5, -1.5, -1.5);
      painter.setPen(Qt::NoPen);
      painter.setBrush(picked ? theme.accent : theme.tint(hue, inPickedCluster(x, y) ? 0.5 : 0.3));
      painter.drawRoundedRect(box, 3, 3);
      painter.setPen(picked ? theme.base : theme.text);
      if (const QString text = QString("%1,%2").arg(x).arg(y);
          painter.fontMetrics().horizontalAdvance(text) + 4 < box.width())
        painter.drawText(box, Qt::AlignCenter, text);
    }
  paintRulers(painter);
  painter.restore();
}

QString describeLaunch(const LaunchSite& site) {
  const auto size = site.clusterSize();
  return qt(explain::spell(site.launch.grid) + " blocks of " + explain::spell(site.launch.block) +
            " threads, " +
            (size ? "in " + explain::spell(site.clusters().value_or(trace::Extent())) +
                        " clusters of " + explain::spell(*size) + " blocks"
                  : "without clusters"));
}

Picture readingsPicture(const LaunchSite& site, const Point& block) {
  const auto readings = site.readingsAt(block);
  QFont code = codeFont();
  code.setPixelSize(12);
  const auto widthOf = [](const QFont& font, const std::string& text) {
    return QFontMetrics(font).horizontalAdvance(qt(text)) + 16;
  };
  const int values = widthOf(code, "gpu.cluster_dim_blocks");
  const int registers =
      values + std::max(widthOf(graphFont(13, true), "00,00,00"),
                        widthOf(graphFont(13, true), explain::spell(site.launch.grid)));
  const int meanings = registers + widthOf(code, "%cluster_nctaid");
  return {{meanings + widthOf(graphFont(12), "this block in its cluster"),
           rowHeight * static_cast<int>(readings.size())},
          [=](QPainter& painter) {
            const Theme& theme = Theme::current();
            for (int top = 0; const LaunchSite::Reading& reading : readings) {
              const auto write = [&](int left, std::string_view text, const QFont& font,
                                     const QColor& colour) {
                painter.setFont(font);
                painter.setPen(colour);
                painter.drawText(QRect(left, top, 0, rowHeight),
                                 Qt::AlignVCenter | Qt::TextDontClip, qt(text));
              };
              write(0, reading.op, code, theme.colourOf(text::Token::Kind::Opcode));
              write(values, explain::spell(reading.value), graphFont(13, true), theme.text);
              write(registers, reading.ptxRegister, code, theme.text);
              write(meanings, reading.meaning, graphFont(12), theme.dim);
              top += rowHeight;
            }
          }};
}

Picture launchPicture(const std::vector<LaunchSite>& sites, const std::optional<Point>& block) {
  constexpr int margin = 14;
  constexpr int sectionHeight = 330;
  constexpr int gridWidth = 380;
  constexpr std::size_t mostDrawn = 24;
  const std::vector drawn(sites.begin(), sites.begin() + std::min(sites.size(), mostDrawn));
  int textWidth = 0;
  for (const LaunchSite& site : drawn)
    textWidth = std::max(textWidth, readingsPicture(site, {}).size.width());
  const auto paint = [=](QPainter& painter) {
    const Theme& theme = Theme::current();
    for (const LaunchSite& site : drawn) {
      const Point picked = block && site.hasBlock(*block) ? *block : Point();
      const auto write = [&](const QRect& box, const QString& text, const QFont& font,
                             const QColor& colour) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(box, Qt::TextWordWrap, text);
      };
      const QString kernel =
          site.launch.kernelName.empty() ? "gpu.launch" : oneLine(site.launch.kernelName);
      write({margin, margin, gridWidth + textWidth, 20}, kernel, graphFont(15, true), theme.text);
      write({margin, margin + 22, gridWidth + textWidth, 20}, describeLaunch(site), graphFont(12),
            theme.dim);
      GridLook(site, picked, QRectF(0, 62, gridWidth, sectionHeight - 66)).paint(painter);

      painter.save();
      painter.translate(gridWidth + margin, 66);
      write({0, 0, textWidth, 20},
            "Block " + qt(explain::spell({picked[0], picked[1], picked[2]})) + " reads",
            graphFont(13, true), theme.text);
      painter.translate(0, 24);
      const Picture readings = readingsPicture(site, picked);
      readings.paint(painter);
      QStringList warnings;
      for (const std::string& warning : site.warnings())
        warnings << "Warning: " + oneLine(warning) + '.';
      write({0, readings.size.height() + 12, textWidth, sectionHeight / 2 - 30},
            warnings.join('\n'), graphFont(12), theme.removed);
      painter.restore();
      painter.translate(0, sectionHeight);
    }
  };
  return {{gridWidth + textWidth + 2 * margin, sectionHeight * static_cast<int>(drawn.size())},
          paint};
}

} // namespace lanescope::views
