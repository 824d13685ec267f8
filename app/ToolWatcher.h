// Says when the tools of a run have been built anew: the compiler, its libraries and its plugins.
#pragma once

#include "core/plan/Plan.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace lanescope::app {

class ToolWatcher : public QObject {
  Q_OBJECT
public:
  ToolWatcher();

  /// In place of those of the plan before.
  void watch(const plan::Plan& plan);

Q_SIGNALS:
  void rebuilt();

private:
  QFileSystemWatcher watcher_;
  QStringList watched_;
  QTimer settle_;
};

} // namespace lanescope::app
