// What the selected function takes of the GPU, each number a way to its explanation, and where in
// the function its registers go.
#pragma once

#include "views/common/Pane.h"

namespace lanescope::views {

class ElidedLabel;
class PressureChart;

class RegistersPane : public Pane {
public:
  explicit RegistersPane(Cursor& cursor);

  bool applies() const override;

private:
  void refresh() override;
  void showResources();
  /// The cursor's step if it is of machine code, and otherwise the assembly.
  explain::Snapshot charted() const;

  /// By resource.
  std::vector<QToolButton*> numbers_;
  ElidedLabel* caption_;
  QToolButton* demand_;
  PressureChart* chart_;
  explain::Snapshot shown_;
};

} // namespace lanescope::views
