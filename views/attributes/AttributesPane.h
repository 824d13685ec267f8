// The selected function's attributes, led by those that the step changed, added or removed.
#pragma once

#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"

#include <QTreeWidget>

namespace lanescope::views {

class AttributesPane : public Pane {
public:
  explicit AttributesPane(Cursor& cursor);

private:
  void refresh() override;
  void addMissing();

  job::Job* job_ = new job::Job(this);
  ElidedLabel* summary_;
  QTreeWidget* list_;
  QLabel* placeholder_;
};

} // namespace lanescope::views
