// What each lane holds at the present moment: in the selected value, in the present instruction and
// its operands, and in the rest of its function, the latest first.
#pragma once

#include "views/common/Pane.h"

class QTableWidget;

namespace lanescope::views {

class ValuesPane : public Pane {
public:
  explicit ValuesPane(Cursor& cursor);

  bool applies() const override { return cursor_.runs()->isInUse; }

private:
  void refresh() override;
  std::vector<runs::SiteIndex> sitesToShow() const;
  /// Returns the length of its longest cell.
  qsizetype fillRow(int row, const runs::Site& site, const runs::LaneValues& held);
  void showLane();

  QTableWidget* table_;
  QToolButton* hex_;
  QToolButton* all_;
  QLabel* status_;
};

} // namespace lanescope::views
