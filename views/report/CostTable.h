#pragma once

#include "views/common/Cursor.h"

namespace lanescope::views {

/// A row for each instruction at the cursor's step: of its function if that was picked, else of
/// all. Machine code has no costs, so for that it is the step before the back end.
QByteArray costsAsCsv(const Cursor& cursor);

} // namespace lanescope::views
