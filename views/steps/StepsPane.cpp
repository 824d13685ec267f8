#include "views/steps/StepsPane.h"

#include "core/job/Slots.h"
#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QTreeView>

namespace lanescope::views {
namespace {

/// A dot if the step changed the IR, the pass, and its unit in a quieter colour.
class PassDelegate : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
    return {0, option.fontMetrics.height() + 6};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const Theme& theme = Theme::current();
    const bool isStep = index.data(StepsModel::StepRole).isValid();
    const bool changed = index.data(StepsModel::ChangedRole).toBool();
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
      painter->fillRect(option.rect, option.palette.highlight());
    QRect room = option.rect.adjusted(2, 0, 0, 0);
    if (isStep) {
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(changed ? theme.changed : theme.tint(theme.dim, 0.6));
      painter->setBrush(changed ? QBrush(theme.changed) : Qt::NoBrush);
      painter->drawEllipse(QPointF(room.left() + 4, QRectF(room).center().y()), 3, 3);
      room.adjust(13, 0, 0, 0);
    }
    const auto write = [&](const QString& text, const QColor& colour, bool bold) {
      QFont font = scaledFont(1, bold);
      font.setStrikeOut(index.data(StepsModel::SkippedRole).toBool());
      painter->setFont(font);
      painter->setPen(colour);
      const QString shown = fitted(*painter, text, Qt::ElideRight, room.width());
      letter(*painter, room, Qt::AlignLeft, shown);
      room.adjust(qRound(letteredWidth(*painter, shown)) + 6, 0, 0, 0);
    };
    write(index.data().toString(), theme.text, !isStep);
    write(index.data(StepsModel::UnitRole).toString(), theme.dim, false);
    painter->restore();
  }
};

} // namespace

StepsPane::StepsPane(Cursor& cursor, Document& document)
    : Pane(cursor, "Steps"), model_(new StepsModel(cursor, this)), tree_(new QTreeView),
      unchanged_(makeToggle("Unchanged", "Also list the steps that changed nothing")) {
  QLineEdit* pass = makeSearchField("Filter passes");
  QLineEdit* text = makeSearchField("Text that comes or goes");
  QToolButton* function = makeToggle("Function", "Only the steps of the selected function");
  QToolButton* search = makeToggle(
      "Search", "Find the steps at which some text appears in the IR, or disappears", "search");
  QHBoxLayout* header = addHeader();
  header->addWidget(pass, 1);
  header->addWidget(text, 1);
  header->addWidget(search);
  header->addStretch();
  header->addWidget(function);
  header->addWidget(unchanged_);
  text->hide();
  const auto filter = [=, this] {
    cursor_.setFilter(
        {pass->text().trimmed(), function->isChecked(), unchanged_->isChecked(), text->text()});
    text->setToolTip(cursor_.computed().searchesEverywhere()
                         ? "Enter searches all functions and globals"
                         : "Enter searches the selected function");
  };
  job::listen(search, &QToolButton::toggled, this, [=](bool on) {
    pass->setVisible(!on);
    text->setVisible(on);
    (on ? pass : text)->clear();
    (on ? text : pass)->setFocus();
    filter();
  });
  job::listen(pass, &QLineEdit::textChanged, this, filter);
  job::listen(text, &QLineEdit::textChanged, this,
              [=](const QString& now) { now.isEmpty() ? filter() : void(); });
  for (const QLineEdit* field : {pass, text})
    job::listen(field, &QLineEdit::returnPressed, this, [=, this] {
      filter();
      tree_->setFocus(); // So that the keys step, and do not type.
    });
  job::listen(function, &QToolButton::toggled, this, filter);
  job::listen(unchanged_, &QToolButton::toggled, this, filter);

  tree_->setModel(model_);
  styleAsList(tree_, "Step list");
  tree_->setRootIsDecorated(true);
  tree_->setIndentation(12);
  tree_->setItemDelegateForColumn(StepsModel::Pass, new PassDelegate(this));
  QHeaderView* columns = tree_->header();
  columns->setStretchLastSection(false);
  columns->setDefaultSectionSize(fontMetrics().horizontalAdvance("−999") + 9);
  columns->setSectionResizeMode(StepsModel::Pass, QHeaderView::Stretch);
  columns->resizeSection(StepsModel::Time, fontMetrics().horizontalAdvance("999 ms") + 12);
  addBody(tree_);
  job::listen(&cursor, &Cursor::selected, this, &StepsPane::chooseColumns);
  job::listen(tree_, &QTreeView::expanded, model_, &StepsModel::fill);
  addSwitchActions(document);

  job::listen(
      tree_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
      [this](const QModelIndex& row) {
        // Queued, since following the cursor may remove the row that the view has just left.
        if (const QVariant step = row.data(StepsModel::StepRole); step.isValid() && !syncing_)
          QMetaObject::invokeMethod(
              this, job::guarded([this, step] { cursor_.moveTo(trace::StepIndex(step.toUInt())); }),
              Qt::QueuedConnection);
      });
  // The model must not outlive its trace even while hidden, so it is rebuilt before any refresh.
  disconnect(&cursor, &Cursor::replaced, this, nullptr);
  job::listen(&cursor, &Cursor::replaced, this, &StepsPane::rebuild);
  job::listen(&cursor, &Cursor::filtered, this, &StepsPane::rebuild);
  job::listen(&cursor, &Cursor::factsAdded, this, [this] {
    model_->forgetFigures();
    tree_->viewport()->update();
  });
  job::listen(&cursor, &Cursor::grew, this, &StepsPane::grow);
  job::listen(&cursor, &Cursor::selected, this, [this] {
    if (model_->function() != StepMatcher(cursor_).function() ||
        (cursor_.computed().textEvents() && !cursor_.computed().searchesEverywhere()))
      rebuild();
  });
}

// There is room for the figures of IR or for those of machine code, and the passes' names come
// first.
void StepsPane::chooseColumns() {
  constexpr int fewestDigits = 36;
  const bool narrow = width() < fewestDigits * fontMetrics().horizontalAdvance('0');
  const trace::Version* version = cursor_.trace().versionAt(cursor_.function(), cursor_.step());
  const bool machine = version && version->peak;
  tree_->setColumnHidden(StepsModel::Peak, !machine);
  tree_->setColumnHidden(StepsModel::Divergence, machine || narrow);
  tree_->setColumnHidden(StepsModel::Cost, machine || narrow);
}

void StepsPane::resizeEvent(QResizeEvent* event) {
  Pane::resizeEvent(event);
  chooseColumns();
}

void StepsPane::addSwitchActions(Document& document) {
  tree_->setContextMenuPolicy(Qt::ActionsContextMenu);
  QAction* toggle = tree_->addAction("Switch Step Off or On", this, job::guarded([this, &document] {
                                       if (cursor_.step().value > 0)
                                         document.toggleStep(cursor_.trace(), cursor_.step());
                                     }));
  toggle->setShortcut(Qt::Key_Delete);
  toggle->setShortcutContext(Qt::WidgetShortcut);
  tree_->addAction("Switch All Steps On", &document,
                   job::guarded(&document, &Document::switchAllStepsOn));
}

void StepsPane::rebuild() {
  const QScopedValueRollback syncing(syncing_, true);
  complete_ = cursor_.trace().outcome() != trace::Outcome::Running;
  model_->rebuild();
  if (model_->isShort())
    tree_->expandAll();
  invalidate();
}

void StepsPane::grow() {
  // Only at the end is it known which groups hold a single step, and whether the list is short.
  const bool ended = cursor_.trace().outcome() != trace::Outcome::Running;
  if ((ended && !complete_ && model_->isShort()) || model_->hasOutgrownItsForm())
    return rebuild();
  const QScopedValueRollback syncing(syncing_, true);
  model_->catchUp();
}

void StepsPane::refresh() {
  chooseColumns();
  const QScopedValueRollback syncing(syncing_, true);
  if (model_->hasOutgrownItsForm())
    model_->rebuild();
  const QModelIndex row = model_->follow();
  tree_->setCurrentIndex(row);
  tree_->scrollTo(row);
}

} // namespace lanescope::views
