// The present run against a baseline: which functions differ, and the selected one in both. Or two
// functions of this run.
#pragma once

#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"
#include "views/listing/IrView.h"

class QComboBox;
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
  void listOthers();
  /// The two sides, and the function on the first; nothing where there is nothing to compare.
  std::optional<std::pair<diff::Moment, std::string>> against() const;
  void showLead();

  ElidedLabel* status_;
  QToolButton* parting_;
  QToolButton* drop_;
  QComboBox* other_;
  QLabel* lead_;
  QTreeWidget* list_;
  IrView* view_;
};

} // namespace lanescope::views
