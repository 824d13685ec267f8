// The Simulate menu: running, stopping, bisecting and moving through a wave.
#pragma once

#include "app/FileActions.h"
#include "app/Simulator.h"
#include "app/Workspace.h"

#include <QMenu>

namespace lanescope::app {

/// Returns its Run action, for the toolbar.
QAction* fillSimulateMenu(QMenu& menu, Session& session, Simulator& simulator,
                          views::Cursor& cursor, Workspace& workspace, FileActions& files);

} // namespace lanescope::app
