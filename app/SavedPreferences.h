#pragma once

#include "views/common/Preferences.h"

namespace lanescope::app {

/// From the settings file, where changes to them are kept too.
views::Preferences savedPreferences();

} // namespace lanescope::app
