// How the standard arrangement divides the window.
#pragma once

#include <QList>
#include <QSettings>
#include <optional>

namespace lanescope::app {

/// Each list is of weights.
struct Shares {
  /// The width of the left column, in pixels.
  int side = 0;
  /// Down that column: the lesson, the steps, Why, and the functions.
  QList<int> sideRows{4500, 3500, 3900, 2600};
  /// The graphs, and the listings.
  QList<int> centre{5150, 4850};
  /// GPU source, and the graphs.
  QList<int> top{4800, 5200};
  /// The graphs stand beside the listings, and not above them.
  bool beside = false;
};

/// What release 0.1.0 saved, which is the states of four splitters. Nothing if there are none.
std::optional<Shares> sharesOfSplitters(const QSettings& settings);

} // namespace lanescope::app
