#include "views/common/Remarks.h"

namespace lanescope::views {

using explain::Remark;

std::vector<const Remark*> RemarkIndex::onLine(int line, trace::StepIndex step) const {
  std::vector<const Remark*> found;
  for (auto [each, end] = byLine.equal_range(line); each != end; ++each)
    if (all[each->second].step <= step)
      found.push_back(&all[each->second]);
  std::ranges::sort(found, {}, [](const Remark* remark) {
    return std::pair(-explain::weightOf(*remark), remark);
  });
  return found;
}

void Remarks::follow(const std::shared_ptr<const trace::Trace>& trace) {
  if (trace_.lock() != trace) {
    trace_ = trace;
    isRead_ = false;
    job_.cancel();
    job::discard(std::exchange(index_, std::make_shared<RemarkIndex>()));
    Q_EMIT changed();
  }
  if (trace->outcome() == trace::Outcome::Running || std::exchange(isRead_, true))
    return;
  job_.run(
      [trace](const std::stop_token&) {
        auto index = std::make_shared<RemarkIndex>(RemarkIndex{explain::remarksOf(*trace)});
        for (std::size_t i = 0; const Remark& remark : index->all) {
          ++index->countOfPass[trace->string(trace->step(remark.step).pass)];
          if (remark.line > 0 && !remark.ofHelper)
            index->byLine.emplace(remark.line, i);
          ++i;
        }
        return index;
      },
      [this](std::shared_ptr<RemarkIndex> index) {
        index_ = std::move(index);
        Q_EMIT changed();
      });
}

} // namespace lanescope::views
