#pragma once

#include "views/common/Cursor.h"

namespace lanescope::views {

/// Such as "12 instructions (−3) · throughput 40 (−8) · …".
QString describeTotals(const Cursor& cursor);

} // namespace lanescope::views
