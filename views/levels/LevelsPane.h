// The selected function in MLIR, LLVM IR, machine IR and assembly, side by side. A line that is
// picked in one marks what it came from and what it became in the others.
#pragma once

#include "views/common/Pane.h"

namespace lanescope::views {

class LevelView;

class LevelsPane : public Pane {
public:
  explicit LevelsPane(Cursor& cursor);

  bool applies() const override { return cursor_.isMlir() || cursor_.reachesAssembly(); }

private:
  void refresh() override;
  void mark(trace::InstructionId instruction, trace::StepIndex step);
  void pick(const LevelView& level, trace::InstructionId instruction);

  std::array<LevelView*, 4> levels_{};
  bool picking_ = false;
  bool outdated_ = true;
};

} // namespace lanescope::views
