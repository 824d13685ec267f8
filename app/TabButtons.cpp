#include "app/TabButtons.h"

#include "core/job/Slots.h"
#include "views/common/Icons.h"
#include "views/common/Pane.h"

#include <QEvent>

namespace lanescope::app {

TabButtons::TabButtons(QTabBar& tabs)
    : QWidget(&tabs), tabs_(tabs), maximise_(views::makeButton("Maximise pane", {}, "maximise")) {
  QToolButton* closer = views::makeButton("Close pane", "Close the pane (Ctrl+W)", "close");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 4, 0);
  row->setSpacing(0);
  for (QToolButton* button : {maximise_, closer}) {
    button->setIconSize({12, 12});
    button->setFocusPolicy(Qt::NoFocus);
    row->addWidget(button);
  }
  job::listen(maximise_, &QToolButton::clicked, this, [this] { Q_EMIT maximiseToggled(); });
  job::listen(closer, &QToolButton::clicked, this, [this] { Q_EMIT closeRequested(); });
  setMaximised(false);
  tabs.installEventFilter(this);
}

void TabButtons::setMaximised(bool maximised) {
  maximise_->setIcon(views::icon(maximised ? "restore" : "maximise"));
  maximise_->setToolTip(maximised ? "Bring the other panes back (Ctrl+M)"
                                  : "Maximise the pane (Ctrl+M)");
}

bool TabButtons::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::MouseButtonDblClick) {
    Q_EMIT maximiseToggled();
    return true;
  }
  // A row of tabs has no signal for a change of their widths, but is painted after one.
  if (event->type() == QEvent::Paint || event->type() == QEvent::Resize) {
    const int left = tabs_.width() - sizeHint().width();
    setGeometry(left, 0, sizeHint().width(), tabs_.height() - 1);
    setVisible(tabs_.tabRect(tabs_.count() - 1).right() < left);
  }
  return false;
}

} // namespace lanescope::app
