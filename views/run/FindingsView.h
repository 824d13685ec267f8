// The chosen run's findings and failures, and what a bisection found, with links to their moments.
#pragma once

#include "views/common/ProseView.h"

namespace lanescope::views {

class FindingsView : public ProseView {
public:
  explicit FindingsView(Cursor& cursor);

  void refresh();
  /// Whether it has more to say than that all is well.
  bool hasNews() const { return hasNews_; }

private:
  explain::Phrase link(std::string text, std::function<void()> action);
  explain::Phrase linkTo(std::string text, LaunchId launch, const launch::Sighting& seen,
                         trace::StepIndex step);
  void tell(explain::Prose& prose, const launch::Finding& finding, LaunchId launch,
            trace::StepIndex step);
  void tell(explain::Prose& prose, const runs::Verdict& verdict);
  void tell(explain::Prose& prose, std::size_t run);

  Cursor& cursor_;
  std::vector<std::function<void()>> actions_;
  std::set<launch::FindingKind> taught_;
  bool hasNews_ = false;
};

} // namespace lanescope::views
