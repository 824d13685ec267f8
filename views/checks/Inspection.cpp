#include "views/checks/Inspection.h"

#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {

Report::Report(lit::TestResult judged) : result(std::move(judged)) {
  for (const lit::LineResult& run : result.runs) {
    std::vector<checks::Finding>& ofRun = findings.emplace_back();
    auto& changed = changes.emplace_back(run.checkRuns.size());
    // `not FileCheck` passes by failing.
    for (std::size_t i = 0; i < changed.size() && run.verdict != lit::TestVerdict::Pass; ++i) {
      std::ranges::move(checks::findings(run.checkRuns[i]), std::back_inserter(ofRun));
      changed[i] = checks::realign(run.checkRuns[i]);
    }
  }
}

QString Report::summary() const {
  const lit::LineResult* run = result.decisive();
  if (!run || !run->sound ||
      findings.at(static_cast<std::size_t>(run - result.runs.data())).empty())
    return oneLine(result.reason);
  return oneLine(findings[static_cast<std::size_t>(run - result.runs.data())].front().title);
}

const lit::LineResult* Inspection::run() const {
  return report_ && run_ < report_->result.runs.size() ? &report_->result.runs[run_] : nullptr;
}

void Inspection::setReport(std::shared_ptr<const Report> report) {
  const bool first = !std::exchange(report_, std::move(report));
  Q_EMIT reported();
  if (const lit::LineResult* failed = report_ ? report_->result.decisive() : nullptr;
      first || !run())
    select(failed ? static_cast<std::size_t>(failed - report_->result.runs.data()) : 0);
}

void Inspection::select(std::size_t index, int checkLine) {
  run_ = index;
  checkLine_ = checkLine;
  for (std::size_t i = 0; run() && i < run()->checkRuns.size(); ++i)
    for (const checks::Check& check : run()->checkRuns[i].checks)
      if (checkLine_ == 0 && check.status == checks::Status::Failed)
        checkLine_ = check.line;
  Q_EMIT selected();
}

QColor colourOf(lit::TestVerdict verdict) {
  const Theme& theme = Theme::current();
  return verdict <= lit::TestVerdict::ExpectedFail  ? theme.added
         : verdict == lit::TestVerdict::Unsupported ? theme.dim
         : verdict == lit::TestVerdict::Untrusted   ? theme.changed
                                                    : theme.removed;
}

} // namespace lanescope::views
