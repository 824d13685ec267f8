// Where a reader is in a listing, so that the place can be found in the next one. The selected line
// if it is in sight, and otherwise the highest that is left, keeps its place on the screen.
#pragma once

#include "views/listing/IrModel.h"

namespace lanescope::views {

class Bookmark {
public:
  struct Place {
    /// -1 if that line is gone.
    int selected = -1;
    /// May be less than 0, where lines above the kept one have gone.
    std::optional<int> top;
  };

  /// Marks nothing.
  Bookmark() = default;
  Bookmark(const IrModel& model, int top, int rowsInSight, int selected);

  Place findIn(const IrModel& model) const;

private:
  std::string selected_;
  /// The keys of lines, each with how far it was below the top. The best comes first.
  std::vector<std::pair<std::string, int>> anchors_;
};

} // namespace lanescope::views
