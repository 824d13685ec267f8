// The control flow graph of the cursor's function, for a file.
#pragma once

#include "views/common/Cursor.h"
#include "views/common/Picture.h"

namespace lanescope::views {

/// Both throw std::runtime_error if there is no body to draw.
Picture cfgPicture(const Cursor& cursor);
std::string cfgAsDot(const Cursor& cursor);

} // namespace lanescope::views
