#include "views/common/Pane.h"

#include "core/job/Slots.h"
#include "views/common/CellDelegate.h"
#include "views/common/Icons.h"

#include <QEvent>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeView>

namespace lanescope::views {

Pane::Pane(Cursor& cursor, const QString& name) : cursor_(cursor), column_(new QVBoxLayout(this)) {
  setObjectName(name);
  setAccessibleName(name);
  setWindowTitle(name);
  column_->setContentsMargins({});
  column_->setSpacing(0);
  job::listen(&cursor, &Cursor::replaced, this, &Pane::invalidate);
  job::listen(&cursor, &Cursor::moved, this, &Pane::invalidate);
}

void Pane::addBody(QWidget* body, int stretch) {
  column_->addWidget(body, stretch);
  if (stretch > 0)
    setFocusProxy(body);
}

void Pane::followAssembly() {
  job::listen(&cursor_, &Cursor::grew, this, [this] {
    if (cursor_.trace().outcome() == trace::Outcome::Running)
      return;
    Q_EMIT appliesChanged();
    invalidate();
  });
}

void Pane::invalidate() {
  stale_ = !isVisible();
  if (!stale_)
    refresh();
}

void Pane::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (stale_)
    invalidate();
}

void Pane::changeEvent(QEvent* event) {
  QWidget::changeEvent(event);
  if (event->type() == QEvent::PaletteChange)
    invalidate();
}

QHBoxLayout* Pane::addHeader() {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(8, 3, 5, 3);
  row->setSpacing(4);
  auto* strip = new QWidget;

  strip->setLayout(row);
  column_->insertWidget(static_cast<int>(headers_.size()), strip);
  headers_.push_back(strip);
  return row;
}

void Pane::setShowsControls(bool shows) {
  for (QWidget* header : headers_)
    header->setVisible(shows);
}

QToolButton* makeButton(const QString& text, const QString& tip, const QString& iconName) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setObjectName(text);
  button->setAccessibleName(text);
  button->setToolTip(tip);
  button->setAutoRaise(true);
  if (!iconName.isEmpty())
    button->setIcon(icon(iconName));
  return button;
}

QToolButton* makeToggle(const QString& text, const QString& tip, const QString& iconName) {
  QToolButton* button = makeButton(text, tip, iconName);
  button->setCheckable(true);
  return button;
}

QLineEdit* makeSearchField(const QString& placeholder) {
  auto* field = new QLineEdit;
  field->setPlaceholderText(placeholder);
  field->setObjectName(placeholder);
  field->setAccessibleName(placeholder);
  field->setClearButtonEnabled(true);
  field->setMaximumWidth(field->fontMetrics().averageCharWidth() * 26);
  return field;
}

void styleAsList(QTreeView* view, const QString& name) {
  view->setObjectName(name);
  view->setAccessibleName(name);
  view->setFrameShape(QFrame::NoFrame);
  view->setUniformRowHeights(true);
  view->setItemDelegate(new CellDelegate(view));
  view->setRootIsDecorated(false);
  view->setAllColumnsShowFocus(true);
  view->setEditTriggers(QAbstractItemView::NoEditTriggers);
  view->header()->setSectionsMovable(false);
  view->header()->setMinimumSectionSize(16);
}

QLabel* addPlaceholder(QAbstractItemView* view, const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setAlignment(Qt::AlignCenter);
  label->setWordWrap(true);
  label->setForegroundRole(QPalette::PlaceholderText);
  (new QVBoxLayout(view->viewport()))->addWidget(label);
  const QAbstractItemModel* model = view->model();
  const auto update = [=] { label->setVisible(model->rowCount() == 0); };
  job::listen(model, &QAbstractItemModel::modelReset, label, update);
  job::listen(model, &QAbstractItemModel::rowsInserted, label, update);
  job::listen(model, &QAbstractItemModel::rowsRemoved, label, update);
  return label;
}

} // namespace lanescope::views
