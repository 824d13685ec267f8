// The call graph with its legend and controls. Layouts are made off the window's thread, and one
// that a newer request has overtaken is dropped.
#pragma once

#include "core/explain/Advice.h"
#include "views/callgraph/GraphView.h"
#include "views/shared/Banner.h"
#include "views/shared/Pane.h"

#include <QThreadPool>

namespace lanescope::views {

class CallGraphPane : public Pane {
  Q_OBJECT
public:
  explicit CallGraphPane(Cursor& cursor);

  /// Whether the graph on show is the one that was last asked for.
  bool settled() const { return shownJob_ == job_; }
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
  std::size_t stepsCovered_ = 0;
  bool outdated_ = true;
  std::uint64_t job_ = 0;
  std::uint64_t shownJob_ = 0;
  QThreadPool worker_;
};

} // namespace lanescope::views
