// What holds a pane in the window.
#pragma once

#include "views/common/Pane.h"

#include <QDockWidget>
#include <QTabBar>

namespace lanescope::app {

class Dock : public QDockWidget {
  Q_OBJECT
public:
  explicit Dock(views::Pane& pane);

  views::Pane& pane() const { return pane_; }
  /// Qt draws tabs only for a group, so a dock that stands alone has a tab of its own.
  QTabBar& ownTab() const { return *ownTab_; }
  void setAlone(bool alone) { ownTab_->setVisible(alone); }

  /// While docks are rearranged, each comes to the front for a moment. Its pane must not load then.
  void setInTransit(bool inTransit);

Q_SIGNALS:
  /// Qt then gives the focus to whatever is next, which may be a field of the toolbar.
  void hidWithFocus();

protected:
  bool event(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void showPaneIfInFront();

  bool isInTransit_ = false;
  views::Pane& pane_;
  QTabBar* ownTab_;
};

} // namespace lanescope::app
