#include "views/listing/Bookmark.h"

#include <unordered_map>

namespace lanescope::views {

Bookmark::Bookmark(const IrModel& model, int top, int rowsInSight, int selected)
    : selected_(selected >= 0 ? model.eitherLine(selected).key : "") {
  for (int row = top; row < std::min(top + rowsInSight, model.rowCount()); ++row)
    anchors_.emplace(row == selected ? anchors_.begin() : anchors_.end(), model.eitherLine(row).key,
                     row - top);
}

Bookmark::Place Bookmark::findIn(const IrModel& model) const {
  // In one pass, since a step may have removed all of these lines from a long function.
  std::unordered_map<std::string_view, int> rows{{selected_, -1}};
  for (const auto& [key, offset] : anchors_)
    rows.emplace(key, -1);
  rows.erase("");
  std::size_t sought = rows.size();
  for (int row = 0; sought > 0 && row < model.rowCount(); ++row)
    for (const Side side : {Side::After, Side::Before})
      if (const diff::Line* line = model.line(row, side))
        if (const auto found = rows.find(line->key); found != rows.end() && found->second < 0) {
          found->second = row;
          --sought;
        }
  const auto rowOf = [&](const std::string& key) { return key.empty() ? -1 : rows.at(key); };
  for (const auto& [key, offset] : anchors_)
    if (rowOf(key) >= 0)
      return {rowOf(selected_), rowOf(key) - offset};
  return {rowOf(selected_)};
}

} // namespace lanescope::views
