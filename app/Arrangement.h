// Where panes stand, by their names: columns of cells, each of which is a group of tabs.
#pragma once

#include <QStringList>
#include <vector>

namespace lanescope::app {

struct Cell {
  bool operator==(const Cell&) const = default;

  int weight = 1;
  QStringList panes;
};

struct Column {
  bool operator==(const Column&) const = default;

  int weight = 1;
  std::vector<Cell> cells;
};

/// A pane that it does not name is a tab of its last cell.
struct Arrangement {
  bool operator==(const Arrangement&) const = default;

  std::vector<Column> columns;
  /// If not 0, the first column's width in pixels, in place of its weight.
  int side = 0;
  /// They come to the front of their cells, the later over the earlier.
  QStringList fronts;
};

} // namespace lanescope::app
