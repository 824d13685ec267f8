// Gets the facts of runs that were read from dumps, off the window's thread: first for the step on
// show, and then for all the others.
#pragma once

#include "core/job/Job.h"
#include "core/runner/Run.h"
#include "views/common/Cursor.h"

namespace lanescope::app {

class FactFetcher : public QObject {
public:
  explicit FactFetcher(views::Cursor& cursor);

  /// For a run that has ended. Earlier ones are let go, but for the baseline.
  void adopt(const runner::Run& run);
  /// Whether the step on show has all the facts that it will get.
  bool settled() const { return settled_; }
  bool busy() const { return job_.busy(); }

private:
  void next();
  /// Grows when a function in sight gets facts.
  std::size_t inSight() const;

  views::Cursor& cursor_;
  std::map<const trace::Trace*, std::shared_ptr<runner::FactFinder>> finders_;
  bool settled_ = true;
  job::Job job_;
};

} // namespace lanescope::app
