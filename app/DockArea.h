// Panes in docks, which the user can move, group, close and maximise. It knows no pane in
// particular: Workspace says which there are and where they start.
#pragma once

#include "app/Arrangement.h"
#include "app/Dock.h"

#include <QMainWindow>

namespace lanescope::app {

class DockArea : public QMainWindow {
  Q_OBJECT
public:
  /// Where the docks are.
  struct State {
    QByteArray places;
    /// The names of the panes that the user closed.
    QStringList closed;
  };

  DockArea();

  /// The pane that lessons and the command line call so. Null if there is none.
  views::Pane* named(const QString& name) const;
  /// Brings a pane to the front, also one that was closed or is behind a maximised one.
  void reveal(views::Pane& pane);
  /// Both act on the pane that has the focus.
  void toggleMaximised();
  void closeFocused();

protected:
  /// Its dock is on show while the pane applies.
  void add(views::Pane& pane);
  Dock* dockOf(const views::Pane& pane) const;
  void updateDocks();
  /// Takes all others away, until reveal() brings one or this is given none. Unlike closing, that
  /// is not saved. While `locked`, reveal() brings none.
  void showOnly(const QStringList& panes, bool locked = false);
  /// Null if none has it.
  views::Pane* focusedPane() const;
  bool hasMaximised() const { return maximised_ != nullptr; }
  bool isClosed(const views::Pane& pane) const { return closed_.contains(pane.name()); }
  /// Panes that were in front stay so, unless the arrangement has others there.
  void arrange(const Arrangement& arrangement);
  /// Shares out the room among the docks, which stand so. The window must have its size.
  void divide(const Arrangement& arrangement);
  void reopenAll();
  State state() const;
  /// False, and nothing changes, if the places cannot be read.
  bool setState(const State& state);

  bool event(QEvent* event) override;

private:
  Dock* dockNamed(const QString& name) const;
  Dock* focused() const;
  void place(const Arrangement& arrangement);
  void share(const QList<QDockWidget*>& docks, QList<int> weights, int room, Qt::Orientation way);
  /// The dock in front of a group.
  Dock* frontOf(const QTabBar& tabs) const;
  void equip(QTabBar& tabs, const std::function<Dock*()>& front);
  void bringToFront(Dock& dock);
  void setMaximised(Dock* dock);
  void closeDock(Dock& dock);
  void updateTabs();

  std::vector<Dock*> docks_;
  QStringList closed_;
  QStringList only_;
  bool locked_ = false;
  Dock* maximised_ = nullptr;
  QByteArray beforeMaximising_;
};

} // namespace lanescope::app
