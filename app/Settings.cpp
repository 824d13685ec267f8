#include "app/Settings.h"

#include "core/files/Save.h"

#include <QFileInfo>

namespace lanescope::app {

// QSettings writes with QSaveFile, which would put a file that was cut short in the old one's
// place.
void changeSettings(const std::function<void(QSettings&)>& change) try {
  constexpr std::size_t roomToGrow = 32 << 10;
  QSettings settings;
  const QFileInfo file(settings.fileName());
  std::filesystem::create_directories(file.filesystemPath());
  files::checkWritable(file.filesystemFilePath(),
                       static_cast<std::size_t>(file.size()) + roomToGrow);
  change(settings);
} catch (const std::system_error& error) {
  qWarning("lanescope: the settings were not saved: %s", error.what());
}

void forgoSettings() {
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, "/dev/null");
  qunsetenv("DBUS_SESSION_BUS_ADDRESS");
}

} // namespace lanescope::app
