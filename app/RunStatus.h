// The status bar: the opt command that does the same, and how the run is going, with Cancel.
#pragma once

#include "app/Session.h"
#include "views/common/ElidedLabel.h"

#include <QElapsedTimer>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

namespace lanescope::app {

class RunStatus : public QStatusBar {
public:
  explicit RunStatus(Session& session);

  void copyCommand() const;

private:
  void update();

  Session& session_;
  views::ElidedLabel* command_;
  views::ElidedLabel* state_;
  QProgressBar* busy_;
  QToolButton* cancel_;
  QElapsedTimer clock_;
};

} // namespace lanescope::app
