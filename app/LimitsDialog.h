// The limits on a run, as the settings keep them for the window.
#pragma once

#include "core/plan/Limits.h"

#include <chrono>
#include <optional>

class QWidget;

namespace lanescope::app {

/// Those that the command line has `given` stay as they are.
plan::Limits savedLimits(plan::Limits given = {});
/// Unset for the default.
std::optional<std::chrono::seconds> savedPatience();

/// Returns whether they were changed.
bool editLimits(QWidget& window, const plan::Limits& limits);

} // namespace lanescope::app
