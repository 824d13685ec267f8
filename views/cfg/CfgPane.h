// The selected function's control flow graph. Blocks come and go with the steps, so it is laid out
// anew for each, and the view is moved so that the selected block holds still.
#pragma once

#include "core/job/Job.h"
#include "views/cfg/CfgScene.h"
#include "views/common/ElidedLabel.h"
#include "views/common/KeyStrip.h"
#include "views/common/Pane.h"
#include "views/graph/Canvas.h"

namespace lanescope::views {

class CfgPane : public Pane {
public:
  explicit CfgPane(Cursor& cursor);

  bool settled() const { return !layout_.busy(); }

private:
  void refresh() override;
  void arrange();
  void present(std::vector<BlockLook> blocks, const layout::Graph& graph,
               const layout::Placement& placement, const QString& function);

  job::Job* job_ = new job::Job(this);
  job::Job layout_;
  /// All of the function's, of which the scene may have some folded.
  std::vector<BlockLook> blocks_;
  CfgScene* scene_;
  Canvas* view_;
  ElidedLabel* status_;
  KeyStrip* key_ = new KeyStrip("CFG legend");
  trace::SymbolId requested_;
  /// The name of the function on show.
  QString shown_;
};

} // namespace lanescope::views
