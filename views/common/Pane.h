// The base of the panes: a column of widgets that shows something of the cursor, and does no work
// while it is hidden.
#pragma once

#include "views/common/Cursor.h"

#include <QBoxLayout>
#include <QWidget>

class QAbstractItemView;
class QLabel;
class QLineEdit;
class QToolButton;
class QTreeView;

namespace lanescope::views {

class Pane : public QWidget {
  Q_OBJECT
public:
  /// Refreshes when the cursor is replaced or moves, or the theme changes.
  Pane(Cursor& cursor, const QString& name);

  /// What lessons, settings and the command line call it. Its title may say more.
  QString name() const { return objectName(); }
  void setShowsControls(bool shows);
  /// Whether the pane has anything to do with the file.
  virtual bool applies() const { return true; }

Q_SIGNALS:
  /// For a cause other than a new trace.
  void appliesChanged();

protected:
  virtual void refresh() = 0;
  /// Refreshes now, or when the pane is next shown.
  void invalidate();
  /// For a pane of what the back end made, which comes at the end of a run: it is then refreshed,
  /// and may start to apply.
  void followAssembly();
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

  /// The strip along the top, for the pane's controls.
  QHBoxLayout* addHeader();
  /// A body that stretches takes the pane's keyboard focus.
  void addBody(QWidget* body, int stretch = 1);

  Cursor& cursor_;

private:
  QVBoxLayout* column_;
  std::vector<QWidget*> headers_;
  bool stale_ = true;
};

/// A flat button. With an icon, `text` is only its accessible name.
QToolButton* makeButton(const QString& text, const QString& tip, const QString& iconName = {});
QToolButton* makeToggle(const QString& text, const QString& tip, const QString& iconName = {});
QLineEdit* makeSearchField(const QString& placeholder);
/// A frameless list of rows with columns.
void styleAsList(QTreeView* view, const QString& name);
/// Shows `text` in the middle of a view for as long as its model has no rows.
QLabel* addPlaceholder(QAbstractItemView* view, const QString& text);

} // namespace lanescope::views
