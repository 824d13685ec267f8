// The selected function before and after the step, under its name and totals.
#pragma once

#include "views/common/Banner.h"
#include "views/common/Pane.h"
#include "views/listing/IrView.h"

namespace lanescope::views {

class IrPane : public Pane {
public:
  explicit IrPane(Cursor& cursor);

  void focusSearch();

private:
  void refresh() override;
  void updateHeader();
  void pointElsewhere();

  IrView* view_;
  ElidedLabel* name_;
  QLabel* totals_;
  QToolButton* elsewhere_;
  QToolButton* pin_;
  QToolButton* globals_;
  QLineEdit* search_;
  QLabel* placeholder_;
  trace::SymbolId loaded_;
  /// What the step changed, when that is not what is on show.
  trace::SymbolId changedElsewhere_;
};

} // namespace lanescope::views
