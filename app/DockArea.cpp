#include "app/DockArea.h"

#include "app/TabButtons.h"
#include "core/job/Slots.h"

#include <QApplication>
#include <QChildEvent>
#include <QTabWidget>

namespace lanescope::app {

using views::Pane;

DockArea::DockArea() {
  setWindowFlags(Qt::Widget);
  setDockOptions(AllowNestedDocks | AllowTabbedDocks | GroupedDragging);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  setContextMenuPolicy(Qt::NoContextMenu);
}

void DockArea::add(Pane& pane) {
  Dock* dock = docks_.emplace_back(new Dock(pane));
  dock->setParent(this);
  equip(dock->ownTab(), [dock] { return dock; });
  job::listen(&pane, &Pane::appliesChanged, this, &DockArea::updateDocks);
}

Pane* DockArea::named(const QString& name) const {
  const auto found =
      std::ranges::find(docks_, name, [](const Dock* dock) { return dock->pane().name(); });
  return found == docks_.end() ? nullptr : &(*found)->pane();
}

Dock* DockArea::dockOf(const Pane& pane) const {
  return *std::ranges::find(docks_, &pane, [](const Dock* dock) { return &dock->pane(); });
}

Dock* DockArea::focused() const {
  const auto found = std::ranges::find_if(
      docks_, [](const Dock* dock) { return dock->isAncestorOf(QApplication::focusWidget()); });
  return found == docks_.end() ? maximised_ : *found;
}

Dock* DockArea::frontOf(const QTabBar& tabs) const {
  const QPoint below = tabs.geometry().bottomLeft() + QPoint(4, 4);
  const auto found = std::ranges::find_if(docks_, [&](const Dock* dock) {
    return !dock->isHidden() && dock->geometry().contains(below);
  });
  return found == docks_.end() ? nullptr : *found;
}

void DockArea::equip(QTabBar& tabs, const std::function<Dock*()>& front) {
  tabs.setObjectName("Pane tabs");
  tabs.setAccessibleName("Panes");
  tabs.setExpanding(false);
  tabs.setDrawBase(false);
  tabs.setElideMode(Qt::ElideNone);
  auto* buttons = new TabButtons(tabs);
  job::listen(buttons, &TabButtons::maximiseToggled, this,
              [=, this] { setMaximised(maximised_ ? nullptr : front()); });
  job::listen(buttons, &TabButtons::closeRequested, this, [=, this] {
    if (Dock* dock = front())
      closeDock(*dock);
  });
}

bool DockArea::event(QEvent* event) {
  if (event->type() == QEvent::ChildPolished)
    if (auto* tabs = qobject_cast<QTabBar*>(static_cast<QChildEvent*>(event)->child());
        tabs && !tabs->findChild<TabButtons*>())
      equip(*tabs, [this, tabs] { return frontOf(*tabs); });
  const bool handled = QMainWindow::event(event);
  if (event->type() == QEvent::LayoutRequest)
    updateTabs(); // The user may have dragged a dock.
  return handled;
}

void DockArea::updateTabs() {
  for (Dock* dock : docks_)
    dock->setAlone(std::ranges::all_of(tabifiedDockWidgets(dock), &QWidget::isHidden));
}

void DockArea::updateDocks() {
  if (maximised_ && !maximised_->pane().applies())
    return setMaximised(nullptr);
  bool changed = false;
  for (Dock* dock : docks_) {
    const Pane& pane = dock->pane();
    const bool shown = maximised_ ? dock == maximised_
                                  : pane.applies() && !isClosed(pane) && !aside_.contains(&pane);
    changed |= dock->isHidden() == shown;
    dock->setVisible(shown);
  }
  if (!changed)
    return;
  layout()->activate();
  updateTabs();
}

void DockArea::putAside(const Pane& pane, bool aside) {
  if (aside)
    aside_.insert(&pane);
  else
    aside_.remove(&pane);
}

void DockArea::bringToFront(Dock& dock) {
  layout()->activate();
  dock.lower(); // Qt picks the tab only if the order of the docks changes.
  dock.raise();
}

void DockArea::reveal(Pane& pane) {
  Dock* dock = dockOf(pane);
  if (maximised_ != dock)
    setMaximised(nullptr);
  closed_.removeAll(pane.name());
  updateDocks();
  if (!pane.isVisible())
    bringToFront(*dock);
}

void DockArea::setMaximised(Dock* dock) {
  if (dock == maximised_)
    return;
  const QPointer<QWidget> focus = QApplication::focusWidget();
  Dock* former = std::exchange(maximised_, dock);
  if (!former)
    beforeMaximising_ = saveState();
  else if (!dock)
    restoreState(beforeMaximising_);
  updateDocks();
  updateTabs();
  for (TabButtons* buttons : findChildren<TabButtons*>())
    buttons->setMaximised(dock != nullptr);
  if (focus && focus->isVisible())
    focus->setFocus();
  else if (dock)
    dock->pane().setFocus();
}

void DockArea::toggleMaximised() {
  setMaximised(maximised_ ? nullptr : focused());
}

void DockArea::closeFocused() {
  if (Dock* dock = focused())
    closeDock(*dock);
}

void DockArea::closeDock(Dock& dock) {
  setMaximised(nullptr);
  closed_ << dock.pane().name();
  updateDocks();
}

void DockArea::reopenAll() {
  closed_.clear();
}

void DockArea::rearrange(const std::function<void()>& place) {
  setMaximised(nullptr);
  const QPointer<QWidget> focus = QApplication::focusWidget();
  std::vector<Dock*> inFront;
  std::ranges::copy_if(docks_, std::back_inserter(inFront),
                       [](const Dock* dock) { return dock->pane().isVisible(); });
  for (Dock* dock : docks_)
    removeDockWidget(dock);
  place();
  updateDocks();
  // Backwards, so that the first of a group wins: among all docks, and then among those that were
  // in front.
  for (const std::vector<Dock*>* wanted : {&docks_, &inFront})
    for (auto dock = wanted->rbegin(); dock != wanted->rend(); ++dock)
      if (!(*dock)->isHidden())
        bringToFront(**dock);
  updateTabs();
  if (focus && focus->isVisible())
    focus->setFocus();
}

DockArea::State DockArea::state() const {
  return {maximised_ ? beforeMaximising_ : saveState(), closed_};
}

bool DockArea::setState(const State& state) {
  setMaximised(nullptr);
  if (!restoreState(state.places))
    return false;
  closed_ = state.closed;
  updateDocks();
  updateTabs();
  return true;
}

} // namespace lanescope::app
