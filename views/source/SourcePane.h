// The input file as it was read, with line numbers. This is where a diagnostic's place is shown.
#pragma once

#include "views/shared/Pane.h"

namespace lanescope::views {

class SourceView;

class SourcePane : public Pane {
public:
  explicit SourcePane(Cursor& cursor);

  /// The pane must be visible.
  void showPlace(trace::Place place);

private:
  void refresh() override;

  SourceView* view_;
};

} // namespace lanescope::views
