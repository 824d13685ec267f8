#pragma once

class QMainWindow;

namespace lanescope::app {

/// Lists every key: those of the menus, and those that work in one pane.
void showShortcutSheet(QMainWindow& window);

} // namespace lanescope::app
