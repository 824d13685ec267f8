#include "app/SavedPreferences.h"

#include "app/Settings.h"

namespace lanescope::app {
namespace {

constexpr auto intrinsicsOfIrKey = "graph/intrinsics";
constexpr auto intrinsicsOfSourceKey = "graph/intrinsicsOfSource";
constexpr auto toolchainsKey = "toolchains/recent";

void keep(const views::Preferences& preferences) {
  changeSettings([&](QSettings& settings) {
    settings.setValue(intrinsicsOfIrKey, preferences.intrinsicsOfIr);
    settings.setValue(intrinsicsOfSourceKey, preferences.intrinsicsOfSource);
    settings.setValue(toolchainsKey, preferences.recentToolchains);
  });
}

} // namespace

views::Preferences savedPreferences() {
  const QSettings settings;
  const views::Preferences defaults;
  return {settings.value(intrinsicsOfIrKey, defaults.intrinsicsOfIr).toBool(),
          settings.value(intrinsicsOfSourceKey, defaults.intrinsicsOfSource).toBool(),
          settings.value(toolchainsKey).toStringList(), keep};
}

} // namespace lanescope::app
