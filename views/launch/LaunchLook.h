// How a launch is drawn, on screen and into files alike.
#pragma once

#include "core/explain/Launches.h"
#include "views/common/Picture.h"

namespace lanescope::views {

/// One z-layer of the grid: the layer of the picked block. Only as many blocks as fit are drawn,
/// around that one, so a huge grid costs no more than a small one.
class GridLook {
public:
  GridLook(explain::LaunchSite site, const explain::Point& picked, const QRectF& room);

  void paint(QPainter& painter) const;
  std::optional<explain::Point> blockAt(QPointF point) const;
  QRectF boxOf(std::int64_t x, std::int64_t y) const;

private:
  struct Axis {
    std::int64_t first = 0;
    std::int64_t count = 1;
    std::int64_t cluster = 1;
    /// Whether the grid goes on, or may, past what is drawn.
    bool more = false;
  };

  double offsetOf(const Axis& axis, std::int64_t block) const;
  void paintRulers(QPainter& painter) const;

  explain::LaunchSite site_;
  explain::Point picked_;
  QPointF origin_;
  double pitch_ = 0;
  double gap_ = 0;
  std::array<Axis, 2> axes_;
};

/// Such as "4,4,1 blocks of 64,1,1 threads, in 2,2,1 clusters of 2,2,1 blocks".
QString describeLaunch(const explain::LaunchSite& site);

/// The ids that a block reads, as a table. Its size does not depend on the block.
Picture readingsPicture(const explain::LaunchSite& site, const explain::Point& block);

/// Each launch with its grid, ids and warnings, one below the other.
Picture launchPicture(const std::vector<explain::LaunchSite>& sites,
                      const std::optional<explain::Point>& block);

} // namespace lanescope::views
