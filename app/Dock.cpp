#include "app/Dock.h"

#include "core/job/Slots.h"

#include <QApplication>
#include <QMouseEvent>

namespace lanescope::app {
namespace {

/// Leaves the mouse to the dock, which can then be dragged by it.
class OwnTab : public QTabBar {
protected:
  void mousePressEvent(QMouseEvent* event) override { event->ignore(); }
  void mouseMoveEvent(QMouseEvent* event) override { event->ignore(); }
  void mouseReleaseEvent(QMouseEvent* event) override { event->ignore(); }
};

/// Has no layout, which would have the whole window laid out again for each label that changes.
class PaneHolder : public QWidget {
public:
  explicit PaneHolder(QWidget* parent, QWidget& pane) : QWidget(parent), pane_(pane) {
    pane.setParent(this);
  }

  QSize sizeHint() const override { return pane_.sizeHint(); }

protected:
  void resizeEvent(QResizeEvent*) override { pane_.resize(size()); }

private:
  QWidget& pane_;
};

QWidget* holding(QWidget* inner) {
  auto* holder = new QWidget;
  auto* column = new QVBoxLayout(holder);
  column->setContentsMargins({});
  column->addWidget(inner);
  return holder;
}

} // namespace

Dock::Dock(views::Pane& pane) : pane_(pane), ownTab_(new OwnTab) {
  setObjectName(pane.name() + " dock");
  setFeatures(DockWidgetMovable);
  setAllowedAreas(Qt::LeftDockWidgetArea);
  ownTab_->addTab({});
  ownTab_->setFocusPolicy(Qt::NoFocus);
  setTitleBarWidget(holding(ownTab_));
  setWidget(new PaneHolder(this, pane));
  // The controls of a pane behind another would otherwise hold its whole group wide.
  widget()->setMinimumSize(fontMetrics().averageCharWidth() * 24, fontMetrics().height() * 3);
  pane.hide();
  pane.installEventFilter(this);
  const auto retitle = [this] {
    setWindowTitle(pane_.windowTitle());
    ownTab_->setTabText(0, pane_.windowTitle());
  };
  job::listen(&pane, &QWidget::windowTitleChanged, this, retitle);
  retitle();
}

// Qt does not hide a dock that is behind another, but moves it off the window. A pane rests only
// while it is hidden.
bool Dock::event(QEvent* event) {
  const bool handled = QDockWidget::event(event);
  if ((event->type() == QEvent::Move || event->type() == QEvent::Show) && !isInTransit_)
    showPaneIfInFront();
  return handled;
}

bool Dock::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Hide && !event->spontaneous() &&
      pane_.isAncestorOf(QApplication::focusWidget()))
    Q_EMIT hidWithFocus();
  return false;
}

void Dock::setInTransit(bool inTransit) {
  isInTransit_ = inTransit;
  if (!inTransit && isVisible())
    showPaneIfInFront();
}

void Dock::showPaneIfInFront() {
  pane_.resize(widget()->size());
  pane_.setVisible(isFloating() || (geometry().right() >= 0 && geometry().bottom() >= 0));
}

} // namespace lanescope::app
