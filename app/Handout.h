// A lesson on paper: one HTML page with its text, its input and pictures of its panes. The answers
// stand at the end.
#pragma once

#include "views/common/Picture.h"

#include <QByteArray>
#include <QString>

namespace lanescope::app {

class MainWindow;

/// The window at a page, from 0, with its question answered. Runs the lesson's program.
views::Picture slideOf(const QString& lesson, std::size_t page, MainWindow& window);

/// Goes through the lesson in that window, which must be on show, and runs its program. Throws
/// std::runtime_error.
QByteArray handoutOf(const QString& lesson, MainWindow& window);

} // namespace lanescope::app
