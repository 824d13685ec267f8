#include "views/functions/FunctionsPane.h"

#include "core/job/Slots.h"
#include "views/common/CellDelegate.h"

#include <QEvent>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTableView>

namespace lanescope::views {

constexpr int kindCharacters = 12;

FunctionsPane::FunctionsPane(Cursor& cursor)
    : Pane(cursor, "Functions"), model_(new FunctionsModel(cursor, this)),
      sorted_(new QSortFilterProxyModel(this)), table_(new QTableView) {
  sorted_->setSourceModel(model_);
  sorted_->setSortRole(FunctionsModel::sortRole);
  table_->setModel(sorted_);
  // Unlike a tree, a table does not visit all its rows to lay them out.
  table_->setObjectName("Function table");
  table_->setAccessibleName("Function table");
  table_->setFrameShape(QFrame::NoFrame);
  table_->setShowGrid(false);
  table_->setWordWrap(false);
  table_->setItemDelegate(new CellDelegate(table_));
  table_->setTabKeyNavigation(false);
  table_->setSelectionBehavior(QTableView::SelectRows);
  table_->setSelectionMode(QTableView::SingleSelection);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setMinimumSectionSize(1);
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
  table_->horizontalHeader()->setHighlightSections(false);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  table_->horizontalHeader()->setSortIndicatorClearable(true);
  table_->setSortingEnabled(true);
  const int character = fontMetrics().horizontalAdvance('0');
  table_->horizontalHeader()->setDefaultSectionSize(character * 4 + 9);
  table_->setColumnWidth(FunctionsModel::ClusterDims, character * 9);
  table_->setColumnWidth(FunctionsModel::Kind, character * kindCharacters);
  // Where there are any, they are what is looked for first.
  for (int column = FunctionsModel::FirstResource; column < FunctionsModel::Kind; ++column)
    table_->horizontalHeader()->moveSection(column, 1 + column - FunctionsModel::FirstResource);
  addBody(table_);
  table_->viewport()->installEventFilter(this);

  const auto pick = [this](const QModelIndex& row) {
    if (row.isValid() && !syncing_)
      cursor_.select(model_->functionAt(sorted_->mapToSource(row).row()));
  };
  job::listen(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, pick);
  for (const auto signal : {&QTableView::clicked, &QTableView::activated})
    job::listen(table_, signal, this, [this, pick](const QModelIndex& cell) {
      const auto resource = FunctionsModel::resourceIn(cell.column());
      resource ? cursor_.askWhy(model_->functionAt(sorted_->mapToSource(cell).row()), *resource)
               : pick(cell);
    });
  job::listen(&cursor, &Cursor::grew, model_, &FunctionsModel::forget);
  disconnect(&cursor, &Cursor::replaced, this, nullptr);
  for (const auto signal : {&Cursor::replaced, &Cursor::factsAdded})
    job::listen(&cursor, signal, this, [this] {
      model_->forget();
      invalidate();
    });
  followAssembly();
  job::listen(&cursor, &Cursor::recoloured, this, &FunctionsPane::invalidate);
  job::listen(&cursor, &Cursor::selected, this, &FunctionsPane::showSelection);
}

void FunctionsPane::refresh() {
  const QScopedValueRollback syncing(syncing_, true);
  model_->update();
  const int hiddenBefore = table_->horizontalHeader()->hiddenSectionCount();
  for (int column = FunctionsModel::FirstResource; column < FunctionsModel::Kind; ++column)
    table_->setColumnHidden(column, !cursor_.reachesAssembly() || !model_->hasAny(column));
  table_->setColumnHidden(FunctionsModel::ClusterDims, !cursor_.computed().hasClusterDims() &&
                                                           !cursor_.colouring().isClusterDims());
  if (table_->horizontalHeader()->hiddenSectionCount() != hiddenBefore)
    fitNames();
  showSelection();
}

bool FunctionsPane::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize)
    fitNames();
  return false;
}

void FunctionsPane::fitNames() {
  const int character = fontMetrics().horizontalAdvance('0');
  const int narrowest = 14 * character;
  const int widest = 40 * character;
  const QHeaderView& header = *table_->horizontalHeader();
  int room = table_->viewport()->width();
  for (int place = 1; place < header.count() - 1; ++place) {
    const int next = header.sectionSize(header.logicalIndex(place));
    if (room - next < narrowest)
      return table_->setColumnWidth(FunctionsModel::Name, std::max(room, narrowest));
    room -= next;
  }
  table_->setColumnWidth(FunctionsModel::Name,
                         std::clamp(room - kindCharacters * character, narrowest, widest));
}

void FunctionsPane::showSelection() {
  const QScopedValueRollback syncing(syncing_, true);
  const QModelIndex row = sorted_->mapFromSource(model_->indexOf(cursor_.function()));
  if (row.row() != table_->currentIndex().row())
    table_->setCurrentIndex(row);
}

} // namespace lanescope::views
