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
  void showSelection();

  FunctionsModel* model_;
  QSortFilterProxyModel* sorted_;
  QTableView* table_;
  bool syncing_ = false;
};

} // namespace lanescope::views
