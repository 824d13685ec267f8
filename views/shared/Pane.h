// The base of the panes: a column of widgets that shows something of the cursor, and does no work
// while it is hidden.
#pragma once

#include "views/shared/Cursor.h"

#include <QBoxLayout>
#include <QWidget>

class QAbstractItemView;
class QLabel;
class QLineEdit;
class QToolButton;
class QTreeView;

namespace lanescope::views {

class Canvas;

class Pane : public QWidget {
  Q_OBJECT
public:
  /// Refreshes when the cursor is replaced or moves, or the theme changes.
  Pane(Cursor& cursor, const QString& name);

  /// Whether the pane has anything to do with the file.
  virtual bool applies() const { return true; }

Q_SIGNALS:
  /// For a cause other than a new trace.
  void appliesChanged();

protected:
  virtual void refresh() = 0;
  /// Refreshes now, or when the pane is next shown.
  void invalidate();
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

  /// The strip along the top, for a title and the pane's controls.
  QHBoxLayout* addHeader(const QString& title = {});
  /// A body that stretches takes the pane's keyboard focus.
  void addBody(QWidget* body, int stretch = 1);

  Cursor& cursor_;

private:
  QVBoxLayout* column_;
  int headers_ = 0;
  bool stale_ = true;
};

/// A flat button. With an icon, `text` is only its accessible name.
QToolButton* makeButton(const QString& text, const QString& tip, const QString& iconName = {});
QToolButton* makeToggle(const QString& text, const QString& tip, const QString& iconName = {});
QLineEdit* makeSearchField(const QString& placeholder);
void addZoomButtons(QHBoxLayout& header, Canvas& canvas);
/// A frameless list of rows with columns.
void styleAsList(QTreeView* view, const QString& name);
/// Shows `text` in the middle of a view for as long as its model has no rows.
QLabel* addPlaceholder(QAbstractItemView* view, const QString& text);

} // namespace lanescope::views
