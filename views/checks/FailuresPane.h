// Why the test fails, at a glance: expected against actual, with like differences put together.
#pragma once

#include "views/checks/Inspection.h"
#include "views/common/Pane.h"

class QTreeWidget;

namespace lanescope::views {

class FailuresPane : public Pane {
public:
  FailuresPane(Cursor& cursor, Inspection& inspection);

  bool applies() const override;

private:
  void refresh() override;

  Inspection& inspection_;
  QTreeWidget* list_;
};

} // namespace lanescope::views
