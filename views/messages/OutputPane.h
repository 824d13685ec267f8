// What the cursor's step printed. The pane's title tells whether there is anything to see.
#pragma once

#include "views/common/Pane.h"

#include <QPlainTextEdit>
#include <QTreeWidget>

namespace lanescope::views {

class OutputPane : public Pane {
public:
  explicit OutputPane(Cursor& cursor);

private:
  void refresh() override;

  QPlainTextEdit* text_;
};

} // namespace lanescope::views
