// The selected function in MLIR, LLVM IR and assembly, side by side. A line that is picked in one
// marks what it came from and what it became in the others.
#pragma once

#include "views/shared/Pane.h"

namespace lanescope::views {

class LevelsPane : public Pane {
public:
  explicit LevelsPane(Cursor& cursor);

  bool applies() const override { return cursor_.isMlir(); }

private:
  class Level;

  void refresh() override;
  void mark(trace::InstructionId instruction, trace::StepIndex step);
  void pick(const Level& level, trace::InstructionId instruction);

  std::array<Level*, 3> levels_{};
  bool picking_ = false;
  bool outdated_ = true;
};

} // namespace lanescope::views
