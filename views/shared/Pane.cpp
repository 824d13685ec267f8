#include "views/shared/Pane.h"

#include "views/shared/Canvas.h"
#include "views/shared/Icons.h"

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
  connect(&cursor, &Cursor::replaced, this, &Pane::invalidate);
  connect(&cursor, &Cursor::moved, this, &Pane::invalidate);
}

void Pane::addBody(QWidget* body, int stretch) {
  column_->addWidget(body, stretch);
  if (stretch > 0)
    setFocusProxy(body);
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

QHBoxLayout* Pane::addHeader(const QString& title) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(8, 3, 5, 3);
  row->setSpacing(4);
  if (!title.isEmpty()) {
    auto* label = new QLabel(title);
    label->setFont(scaledFont(1, true));
    label->setMinimumHeight(label->fontMetrics().height() + 8);
    row->addWidget(label);
    row->addSpacing(6);
  }
  auto* strip = new QWidget;
  strip->setObjectName("Pane header");
  strip->setLayout(row);
  column_->insertWidget(headers_++, strip);
  return row;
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

void addZoomButtons(QHBoxLayout& header, Canvas& canvas) {
  const auto add = [&](QToolButton* button, auto act) {
    header.addWidget(button);
    QObject::connect(button, &QToolButton::clicked, &canvas, act);
  };
  add(makeButton("Zoom out", "Zoom out (− or the wheel)", "zoom-out"),
      [&canvas] { canvas.zoom(0.8); });
  add(makeButton("Zoom in", "Zoom in (+ or the wheel)", "zoom-in"),
      [&canvas] { canvas.zoom(1.25); });
  add(makeButton("Fit", "Show the whole graph (0)", "fit"), &Canvas::fit);
}

void styleAsList(QTreeView* view, const QString& name) {
  view->setObjectName(name);
  view->setAccessibleName(name);
  view->setFrameShape(QFrame::NoFrame);
  view->setUniformRowHeights(true);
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
  QObject::connect(model, &QAbstractItemModel::modelReset, label, update);
  QObject::connect(model, &QAbstractItemModel::rowsInserted, label, update);
  QObject::connect(model, &QAbstractItemModel::rowsRemoved, label, update);
  return label;
}

} // namespace lanescope::views
