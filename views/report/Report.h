// A run's changed steps as one HTML page that loads nothing and has no script.
#pragma once

#include "views/common/Cursor.h"

namespace lanescope::views {

/// With a function picked, only its steps. `progress` is told how far it has got, from 0 to 1.
QByteArray reportAsHtml(const Cursor& cursor, const std::function<void(double)>& progress);

} // namespace lanescope::views
