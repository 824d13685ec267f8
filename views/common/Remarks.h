// The remarks of the cursor's trace. They are read once, in a job, when its run has ended.
#pragma once

#include "core/explain/Remarks.h"
#include "core/job/Job.h"

namespace lanescope::views {

struct RemarkIndex {
  /// The weightiest first. Those of later steps are left out.
  std::vector<const explain::Remark*> onLine(int line, trace::StepIndex step) const;

  std::vector<explain::Remark> all;
  std::map<std::string, int> countOfPass;
  /// Positions in `all`.
  std::multimap<int, std::size_t> byLine;
};

class Remarks : public QObject {
  Q_OBJECT

public:
  /// Never null.
  const std::shared_ptr<const RemarkIndex>& index() const { return index_; }
  bool busy() const { return job_.busy(); }
  /// To be called when the trace is replaced, or has grown.
  void follow(const std::shared_ptr<const trace::Trace>& trace);

Q_SIGNALS:
  void changed();

private:
  std::shared_ptr<const RemarkIndex> index_ = std::make_shared<RemarkIndex>();
  std::weak_ptr<const trace::Trace> trace_;
  bool isRead_ = false;
  job::Job job_;
};

} // namespace lanescope::views
