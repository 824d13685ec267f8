// One wave's access, drawn over the sectors or the banks that it touches.
#pragma once

#include "views/common/Cursor.h"
#include "views/common/Picture.h"

namespace lanescope::views {

/// The row of the selected load or store, as near to the present moment as it ran. Otherwise the
/// dearest access of the present source line, or the last before it.
std::optional<runs::Row> accessInFocus(const Cursor& cursor);
/// Such as "Line 12: store to `tile`, 31 conflicts".
QString titleOfAccess(const runs::WaveHistory& history, runs::Row row);

void paintAccess(QPainter& painter, const QRectF& box, const runs::WaveAccess& access,
                 unsigned width, std::optional<unsigned> lane);

/// Throws std::runtime_error if there is no access to draw.
Picture memoryPicture(const Cursor& cursor);

} // namespace lanescope::views
