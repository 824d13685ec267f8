// The buttons at the end of a row of tabs, which maximise and close the pane in front.
#pragma once

#include <QTabBar>
#include <QToolButton>

namespace lanescope::app {

class TabButtons : public QWidget {
  Q_OBJECT
public:
  /// Stays at the right of `tabs`, for as long as they leave room.
  explicit TabButtons(QTabBar& tabs);

  void setMaximised(bool maximised);

Q_SIGNALS:
  /// Also by a double click on the row.
  void maximiseToggled();
  void closeRequested();

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  QTabBar& tabs_;
  QToolButton* maximise_;
};

} // namespace lanescope::app
