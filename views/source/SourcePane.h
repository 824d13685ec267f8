// The input's text, with line numbers, for editing. This is also where a diagnostic's place is
// shown.
#pragma once

#include "views/shared/Document.h"
#include "views/shared/Pane.h"

namespace lanescope::views {

class SourceView;

class SourcePane : public Pane {
public:
  SourcePane(Cursor& cursor, Document& document);

  /// The pane must be visible.
  void showPlace(trace::Place place);

private:
  void refresh() override;

  Document& document_;
  SourceView* view_;
  QString shown_;
  bool dark_ = false;
  bool loading_ = false;
};

} // namespace lanescope::views
