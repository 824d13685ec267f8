#pragma once

#include "views/shared/Cursor.h"

namespace lanescope::views {

/// A row for each instruction at the cursor's step: of its function if that was picked, else of
/// all.
QByteArray costsAsCsv(const Cursor& cursor);

} // namespace lanescope::views
