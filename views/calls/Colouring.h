// What a node says, and its colour, under the cursor's choice of "colour by".
#pragma once

#include "views/common/Cursor.h"

#include <QColor>

namespace lanescope::views {

struct Swatch {
  bool operator==(const Swatch&) const = default;

  QString text;
  QColor hue;
  /// False where it says that there is nothing to say.
  bool telling = true;
};

/// No text for a declaration of which there is nothing to say. During a replay, its state then.
Swatch swatchOf(const Cursor& cursor, trace::SymbolId function, const trace::Version& version);

/// A title and the swatches that the legend lists, for any colouring but cluster dims.
std::pair<QString, std::vector<Swatch>> scaleOf(const Cursor& cursor);

/// The attributes with a replay, then all others that a function of the run has.
std::vector<std::string> attributesToColourBy(const trace::Trace& trace);

} // namespace lanescope::views
