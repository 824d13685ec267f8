// The call graph at the cursor, for a file.
#pragma once

#include "views/common/Cursor.h"
#include "views/common/Picture.h"

namespace lanescope::views {

/// With its legend. A picked function narrows it to that function's callers and callees.
Picture graphPicture(const Cursor& cursor);

/// As graphPicture(), but with no limit on size, since nothing is laid out.
std::string graphAsDot(const Cursor& cursor);

} // namespace lanescope::views
