// The call graph with its legend and controls.
#pragma once

#include "core/explain/Advice.h"
#include "core/job/Job.h"
#include "views/callgraph/GraphView.h"
#include "views/common/Banner.h"
#include "views/common/Document.h"
#include "views/common/KeyStrip.h"
#include "views/common/Pane.h"
#include "views/common/Preferences.h"

namespace lanescope::views {

class CallGraphPane : public Pane {
  Q_OBJECT
public:
  CallGraphPane(Cursor& cursor, Document& document, Preferences& preferences);

  /// Whether the graph on show is the one that was last asked for.
  bool settled() const { return !gathering_->busy() && !layout_.busy(); }
  void focusSearch();
  void setOffersTargets(bool offers) { offersTargets_ = offers; }

Q_SIGNALS:
  void targetRequested(const explain::TargetChoice& target);

private:
  void resizeEvent(QResizeEvent* event) override;
  void addControls();
  void refresh() override;
  void followSelection();
  void selectNextMatch();
  /// Gathers the run's calls anew, and then arranges them.
  void layOut();
  void arrange();
  void unfold(std::size_t fold);
  void present(const layout::Placement& placement);
  void advise();
  void restyle();
  bool ofSource() const;
  /// The author of GPU source wrote no intrinsics, so there the choice is its own, and starts off.
  bool& showsIntrinsics();

  Preferences& preferences_;
  job::Job* gathering_ = new job::Job(this);
  job::Job layout_;
  GraphScene* scene_;
  GraphView* view_;
  QWidget* legend_ = nullptr;
  KeyStrip* briefLegend_ = new KeyStrip("Brief legend");
  Banner* advice_;
  ElidedLabel* status_;
  QLineEdit* search_;
  QToolButton* focus_;
  QToolButton* intrinsics_;
  std::optional<explain::TargetChoice> offer_;
  trace::SymbolId focused_;
  AllCalls calls_;
  /// Of a folded graph.
  trace::SymbolId centre_;
  std::set<trace::SymbolId> unfolded_;
  /// What was last sent to be laid out, and what came back.
  GraphContents contents_;
  layout::Graph graph_;
  layout::Placement placement_;
  trace::ModuleId module_;
  std::size_t stepsCovered_ = 0;
  /// Where a node is to be on the screen after the next layout: the selected one, unless `held_` is
  /// valid.
  std::optional<QPoint> anchor_;
  trace::SymbolId held_;
  bool offersTargets_ = true;
  bool outdated_ = true;
  /// The selection lies outside what is drawn.
  bool misplaced_ = false;
};

} // namespace lanescope::views
