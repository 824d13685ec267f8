// A block as it is drawn from too far to read its instructions: its name, lines and marks.
#pragma once

#include "views/cfg/BlockLook.h"
#include "views/common/KeyStrip.h"

namespace lanescope::views {

/// Below this scale, blocks are summaries.
inline constexpr double smallestWithRows = 0.68;

/// Its text has the same size on the screen at any scale, as far as the box has room.
void paintSummary(QPainter& painter, const QRectF& box, const BlockLook& block);

/// What the marks that these blocks have mean.
std::vector<KeyStrip::Entry> keyOf(const std::vector<BlockLook>& blocks);

} // namespace lanescope::views
