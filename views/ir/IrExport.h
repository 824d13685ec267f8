#pragma once

#include "views/shared/Cursor.h"
#include "views/shared/Picture.h"

namespace lanescope::views {

/// The cursor's function as the IR pane shows it, with no line cut short.
Picture irPicture(const Cursor& cursor);

} // namespace lanescope::views
