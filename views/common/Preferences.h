// What the panes remember from one start to the next. Whoever makes them says where it is kept.
#pragma once

#include <QStringList>
#include <functional>

namespace lanescope::views {

struct Preferences {
  /// Whether the call graph shows intrinsics.
  bool intrinsicsOfIr = true;
  bool intrinsicsOfSource = false;
  /// The latest first.
  QStringList recentToolchains;

  /// To be called after a change.
  std::function<void(const Preferences&)> keep = [](const Preferences&) {};
};

} // namespace lanescope::views
