// What the cursor's step had to say: its optimisation remarks, and what it printed. Each pane's
// title tells whether there is anything to see.
#pragma once

#include "views/common/Pane.h"

#include <QPlainTextEdit>
#include <QTreeWidget>

namespace lanescope::views {

class RemarksPane : public Pane {
public:
  explicit RemarksPane(Cursor& cursor);

private:
  void refresh() override;

  QTreeWidget* list_;
};

class OutputPane : public Pane {
public:
  explicit OutputPane(Cursor& cursor);

private:
  void refresh() override;

  QPlainTextEdit* text_;
};

} // namespace lanescope::views
