// A run's changed steps as one HTML page that loads nothing and has no script.
#pragma once

#include "views/shared/Cursor.h"

namespace lanescope::views {

/// With a function picked, only its steps. `goOn` is told each step, and may stop the work.
QByteArray reportAsHtml(const Cursor& cursor,
                        const std::function<bool(trace::StepIndex)>& goOn = {});

} // namespace lanescope::views
