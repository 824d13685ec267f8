#include "views/functions/FunctionsPane.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTreeView>

namespace lanescope::views {

FunctionsPane::FunctionsPane(Cursor& cursor)
    : Pane(cursor, "Functions"), model_(new FunctionsModel(cursor, this)),
      sorted_(new QSortFilterProxyModel(this)), table_(new QTreeView) {
  sorted_->setSourceModel(model_);
  sorted_->setSortRole(FunctionsModel::sortRole);
  table_->setModel(sorted_);
  styleAsList(table_, "Function table");
  table_->header()->setSortIndicator(-1, Qt::AscendingOrder);
  table_->header()->setSortIndicatorClearable(true);
  table_->setSortingEnabled(true);
  const int character = fontMetrics().horizontalAdvance('0');
  table_->header()->setDefaultSectionSize(character * 4 + 9);
  table_->setColumnWidth(FunctionsModel::Name, character * 19);
  table_->setColumnWidth(FunctionsModel::ClusterDims, character * 9);
  table_->setColumnWidth(FunctionsModel::Kind, character * 12);
  addBody(table_);

  const auto pick = [this](const QModelIndex& row) {
    if (row.isValid() && !syncing_)
      cursor_.select(model_->functionAt(sorted_->mapToSource(row).row()));
  };
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, pick);
  connect(table_, &QTreeView::clicked, this, pick);
  connect(&cursor, &Cursor::selected, this, &FunctionsPane::showSelection);
}

void FunctionsPane::refresh() {
  const QScopedValueRollback syncing(syncing_, true);
  model_->update();
  showSelection();
}

void FunctionsPane::showSelection() {
  const QScopedValueRollback syncing(syncing_, true);
  const QModelIndex row = sorted_->mapFromSource(model_->indexOf(cursor_.function()));
  if (row.row() != table_->currentIndex().row())
    table_->setCurrentIndex(row);
}

} // namespace lanescope::views
