#pragma once

#include "views/common/Cursor.h"
#include "views/common/Picture.h"

namespace lanescope::views {

/// The cursor's function as the IR pane shows it, with no line cut short.
Picture irPicture(const Cursor& cursor);

} // namespace lanescope::views
