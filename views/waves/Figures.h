// The counts of a whole launch, as the list of launches, the comparison and the report give them.
#pragma once

#include "core/launch/Report.h"

#include <QString>

namespace lanescope::views {

struct Figure {
  QString spell(const launch::Launched& launch) const;

  const char* name;
  /// For a narrow column; null if it is in none.
  const char* heading;
  std::optional<double> (*of)(const launch::Launched&);
  const char* unit = "";
  bool moreIsBetter = false;
};

std::span<const Figure> figures();
/// Such as "2×2 blocks of 32×32".
QString describe(const launch::Shape& shape);

} // namespace lanescope::views
