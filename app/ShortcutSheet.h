#pragma once
#include <map>

class QMainWindow;

namespace lanescope::app {

/// Actions that no menu of the window holds, under their headings.
using ActionGroups = std::map<QString, QList<QAction*>>;

/// Lists every key: those of the menus, and those that work in one pane.
void showShortcutSheet(QMainWindow& window, const ActionGroups& ofPanes);

} // namespace lanescope::app
