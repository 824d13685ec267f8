// Says why the selection is as it is: a value's divergence and history, or a function's attribute.
// It also plays the attribute's propagation in the graph, round by round.
#pragma once

#include "core/job/Job.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"
#include "views/common/ProseView.h"

#include <QTimer>

namespace lanescope::views {

class WhyPane : public Pane {
public:
  explicit WhyPane(Cursor& cursor);

private:
  void refresh() override;
  void present(const explain::Prose& prose);
  /// Adds what only LLVM can say of the selected value, once that has answered.
  void inquire();
  void setReplaying(bool replaying);
  void showRound(std::size_t round);

  job::Job* job_ = new job::Job(this);
  job::Job* inquiry_ = new job::Job(this);
  /// On show, and the place in it for the inquiry's answer.
  explain::Prose prose_;
  std::size_t beforeHistory_ = 0;
  ProseView* text_;
  QToolButton* replay_;
  QToolButton* earlier_;
  QToolButton* later_;
  QToolButton* states_;
  QToolButton* ask_;
  ElidedLabel* subject_;
  QLabel* position_;
  QTimer player_;
  /// The replay of the cursor's attribute, made ready to show: an explanation and a picture for
  /// each round.
  std::vector<std::pair<explain::Prose, Playback>> rounds_;
  std::size_t round_ = 0;
};

} // namespace lanescope::views
