// The run's errors and warnings. Choosing one asks for its place in the input to be shown.
#pragma once

#include "views/common/Pane.h"

#include <QPlainTextEdit>
#include <QTreeWidget>

namespace lanescope::views {

class DiagnosticsPane : public Pane {
public:
  explicit DiagnosticsPane(Cursor& cursor);

private:
  void refresh() override;

  QTreeWidget* list_;
  QPlainTextEdit* detail_;
  std::vector<trace::Diagnostic> listed_;
};

} // namespace lanescope::views
