#include "app/DockArea.h"

#include "app/TabButtons.h"
#include "core/job/Slots.h"

#include <QApplication>
#include <QChildEvent>
#include <QTabWidget>
#include <numeric>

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

Dock* DockArea::dockNamed(const QString& name) const {
  return dockOf(*named(name));
}

Pane* DockArea::focusedPane() const {
  return focused() ? &focused()->pane() : nullptr;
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
                                  : pane.applies() && !isClosed(pane) &&
                                        (only_.isEmpty() || only_.contains(pane.name()));
    changed |= dock->isHidden() == shown;
    dock->setVisible(shown);
  }
  if (!changed)
    return;
  layout()->activate();
  updateTabs();
}

void DockArea::showOnly(const QStringList& panes, bool locked) {
  only_ = panes;
  locked_ = locked;
}

void DockArea::bringToFront(Dock& dock) {
  layout()->activate();
  dock.lower(); // Qt picks the tab only if the order of the docks changes.
  dock.raise();
}

void DockArea::reveal(Pane& pane) {
  if (!only_.isEmpty() && !only_.contains(pane.name())) {
    if (locked_)
      return;
    only_ << pane.name();
  }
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

void DockArea::place(const Arrangement& arrangement) {
  const auto first = [this](const Cell& cell) { return dockNamed(cell.panes.first()); };
  const std::vector<Column>& columns = arrangement.columns;
  // Qt splits only a dock that has no tabs yet.
  addDockWidget(Qt::LeftDockWidgetArea, first(columns.front().cells.front()));
  for (std::size_t i = 1; i < columns.size(); ++i)
    splitDockWidget(first(columns[i - 1].cells.front()), first(columns[i].cells.front()),
                    Qt::Horizontal);
  for (const Column& column : columns)
    for (std::size_t i = 1; i < column.cells.size(); ++i)
      splitDockWidget(first(column.cells[i - 1]), first(column.cells[i]), Qt::Vertical);
  std::vector<Dock*> others = docks_;
  for (const Column& column : columns)
    for (const Cell& cell : column.cells)
      for (const QString& pane : cell.panes) {
        std::erase(others, dockNamed(pane));
        if (pane != cell.panes.first())
          tabifyDockWidget(first(cell), dockNamed(pane));
      }
  for (Dock* dock : others)
    tabifyDockWidget(first(columns.back().cells.back()), dock);
}

void DockArea::share(const QList<QDockWidget*>& docks, QList<int> weights, int room,
                     Qt::Orientation way) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (int& weight : weights)
    weight = std::max(1, qRound(weight / total * room));
  resizeDocks(docks, weights, way);
}

void DockArea::divide(const Arrangement& arrangement) {
  const auto shown = [this](const Cell& cell) -> Dock* {
    for (const QString& pane : cell.panes)
      if (!dockNamed(pane)->isHidden())
        return dockNamed(pane);
    return nullptr;
  };
  QList<QDockWidget*> across;
  QList<int> widths;
  for (const Column& column : arrangement.columns) {
    QList<QDockWidget*> down;
    QList<int> heights;
    for (const Cell& cell : column.cells)
      if (Dock* dock = shown(cell)) {
        down << dock;
        heights << cell.weight;
      }
    if (down.isEmpty())
      continue;
    share(down, heights, height(), Qt::Vertical);
    across << down.first();
    widths << column.weight;
  }
  if (const int side = std::min(arrangement.side, width() * 2 / 3); side > 0 && widths.size() > 1)
    widths.first() =
        qRound(std::accumulate(widths.begin() + 1, widths.end(), 0.0) * side / (width() - side));
  share(across, widths, width(), Qt::Horizontal);
  layout()->activate();
}

void DockArea::arrange(const Arrangement& arrangement) {
  setMaximised(nullptr);
  const QPointer<QWidget> focus = QApplication::focusWidget();
  std::vector<Dock*> inFront;
  std::ranges::copy_if(docks_, std::back_inserter(inFront),
                       [](const Dock* dock) { return dock->pane().isVisible(); });
  for (Dock* dock : docks_) {
    dock->setInTransit(true);
    removeDockWidget(dock);
  }
  place(arrangement);
  updateDocks();
  // Backwards, so that the first of a group wins: among all docks, and then among those that were
  // in front.
  for (const std::vector<Dock*>* wanted : {&docks_, &inFront})
    for (auto dock = wanted->rbegin(); dock != wanted->rend(); ++dock)
      if (!(*dock)->isHidden())
        bringToFront(**dock);
  for (const QString& pane : arrangement.fronts)
    if (!dockNamed(pane)->isHidden())
      bringToFront(*dockNamed(pane));
  layout()->activate();
  for (Dock* dock : docks_)
    dock->setInTransit(false);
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
