// The limits on a run, as the settings keep them for the window.
#pragma once

#include <chrono>
#include <optional>

class QWidget;

namespace lanescope::app {

/// Those that the command line has set stay as they are.
void applySavedLimits();

/// Unset for the default.
std::optional<std::chrono::seconds> savedPatience();

/// Returns whether they were changed.
bool editLimits(QWidget& window);

} // namespace lanescope::app
