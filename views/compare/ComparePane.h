// The present run against a baseline: which functions differ, and the selected one in both.
#pragma once

#include "views/ir/IrView.h"
#include "views/shared/ElidedLabel.h"
#include "views/shared/Pane.h"

class QTreeWidget;

namespace lanescope::views {

class ComparePane : public Pane {
  Q_OBJECT

public:
  explicit ComparePane(Cursor& cursor);

Q_SIGNALS:
  void baselineRequested();

private:
  void refresh() override;
  void goToParting();

  ElidedLabel* status_;
  QToolButton* parting_;
  QToolButton* drop_;
  QTreeWidget* list_;
  IrView* view_;
};

} // namespace lanescope::views
