#pragma once

#include "views/common/Theme.h"

#include <QIcon>

namespace lanescope::views {

/// resources/icons/NAME.svg, drawn in a colour of whatever theme is current when it is painted.
QIcon icon(const QString& name, QColor Theme::* colour = &Theme::text);

} // namespace lanescope::views
