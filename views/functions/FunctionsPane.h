// A sortable table of the module's functions.
#pragma once

#include "views/common/Pane.h"
#include "views/functions/FunctionsModel.h"

#include <QSortFilterProxyModel>
#include <QTableView>

namespace lanescope::views {

class FunctionsPane : public Pane {
public:
  explicit FunctionsPane(Cursor& cursor);

private:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  /// So that the pane's edge falls between two columns. A number cut short would read as another.
  void fitNames();
  void showSelection();

  FunctionsModel* model_;
  QSortFilterProxyModel* sorted_;
  QTableView* table_;
  bool syncing_ = false;
};

} // namespace lanescope::views
