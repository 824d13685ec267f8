// The selected function's assembly at full width, with live registers, spills, the lines of source
// that it came from, and a line of help for the instruction in focus.
#pragma once

#include "views/common/Pane.h"

namespace lanescope::views {

class ElidedLabel;
class LevelView;

class AssemblyPane : public Pane {
public:
  explicit AssemblyPane(Cursor& cursor);

  bool applies() const override { return cursor_.reachesAssembly(); }

private:
  void refresh() override;

  LevelView* listing_;
  ElidedLabel* help_;
  bool outdated_ = true;
};

} // namespace lanescope::views
