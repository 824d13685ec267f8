// The selected function's control flow graph. Blocks come and go with the steps, so it is laid out
// anew for each, and the view is moved so that the selected block holds still.
#pragma once

#include "views/cfg/CfgScene.h"
#include "views/shared/Canvas.h"
#include "views/shared/ElidedLabel.h"
#include "views/shared/Pane.h"
#include "views/shared/Task.h"

namespace lanescope::views {

class CfgPane : public Pane {
public:
  explicit CfgPane(Cursor& cursor);

  bool settled() const { return view_->settled(); }

private:
  void refresh() override;
  void arrange();
  void present(std::vector<BlockLook> blocks, const layout::Graph& graph,
               const layout::Placement& placement, const QString& function);

  Task* task_ = new Task(cursor_, this);
  /// All of the function's, of which the scene may have some folded.
  std::vector<BlockLook> blocks_;
  CfgScene* scene_;
  Canvas* view_;
  ElidedLabel* status_;
  trace::SymbolId requested_;
  /// The name of the function on show.
  QString shown_;
};

} // namespace lanescope::views
