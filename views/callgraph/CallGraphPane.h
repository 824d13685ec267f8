// The call graph with its legend and controls.
#pragma once

#include "core/explain/Advice.h"
#include "views/callgraph/GraphView.h"
#include "views/shared/Banner.h"
#include "views/shared/Document.h"
#include "views/shared/Pane.h"

namespace lanescope::views {

class CallGraphPane : public Pane {
  Q_OBJECT
public:
  CallGraphPane(Cursor& cursor, Document& document);

  /// Whether the graph on show is the one that was last asked for.
  bool settled() const { return view_->settled(); }
  void focusSearch();

Q_SIGNALS:
  void targetRequested(const explain::TargetChoice& target);

private:
  void addControls();
  void refresh() override;
  void followSelection();
  void selectNextMatch();
  void layOut();
  void present(const layout::Placement& placement);
  void advise();

  GraphScene* scene_;
  GraphView* view_;
  Banner* advice_;
  ElidedLabel* status_;
  QLineEdit* search_;
  QToolButton* focus_;
  QToolButton* intrinsics_;
  std::optional<explain::TargetChoice> offer_;
  trace::SymbolId focused_;
  /// What was last sent to be laid out, and what came back.
  GraphContents contents_;
  layout::Graph graph_;
  layout::Placement placement_;
  trace::ModuleId module_;
  std::size_t stepsCovered_ = 0;
  /// Where the selected node was on the screen, if the user has zoomed or panned.
  std::optional<QPoint> anchor_;
  bool outdated_ = true;
};

} // namespace lanescope::views
