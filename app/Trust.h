// The folders whose tests the user has allowed to run as they are written, and the features and
// substitutions that the user added. Both are kept in the settings.
#pragma once

#include "core/lit/Settings.h"

#include <QStringList>

class QWidget;

namespace lanescope::app {

bool isTrusted(const QString& path);
void forgetTrustedFolders();
/// Shows what would run, and offers to remember `folder`, which may be empty.
bool askForTrust(QWidget& window, const QString& folder, const QStringList& commands);

plan::TestSettings savedTestSettings();
/// Returns whether they were changed.
bool editTestSettings(QWidget& window);

} // namespace lanescope::app
