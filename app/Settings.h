// The one way in which the settings file is changed.
#pragma once

#include <QSettings>
#include <functional>

namespace lanescope::app {

/// Where the disk has no room for the file, it is left as it is, with a warning on standard error.
void changeSettings(const std::function<void(QSettings&)>& change);

/// For pictures, which do not depend on the user's settings or desktop, and leave them alone.
void forgoSettings();

inline void saveSetting(const QString& key, const QVariant& value) {
  changeSettings([&](QSettings& settings) { settings.setValue(key, value); });
}

} // namespace lanescope::app
