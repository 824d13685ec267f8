#include "core/explain/Dialects.h"

#include <algorithm>

namespace lanescope::explain {

using namespace trace;

DialectCounts::DialectCounts(const Trace& trace, ModuleId module) {
  const StepRange range = trace.stepsOf(module);
  if (trace.step(range.first).language != Language::Mlir)
    return;
  std::unordered_map<StringId, std::size_t> rows;
  const auto add = [&](const Version* version, std::int64_t sign) {
    for (std::size_t i = 0; version && i < version->dialects.size(); ++i) {
      const DialectCount count = version->dialects[i];
      const auto [row, fresh] = rows.try_emplace(count.dialect, dialects_.size());
      if (fresh)
        dialects_.emplace_back(trace.string(count.dialect), steps_.size());
      dialects_[row->second].second.back() += sign * count.operations;
    }
  };
  for (StepIndex step = range.first; step <= range.last; ++step.value) {
    if (step != range.first && !trace.step(step).changed)
      continue;
    steps_.push_back(step);
    for (auto& entry : dialects_)
      entry.second.push_back(entry.second.back());
    for (const Change& change : trace.changesAt(step)) {
      add(trace.versionAt(change.symbol, step), 1);
      add(step == range.first ? nullptr : trace.versionBefore(change.symbol, step), -1);
    }
  }
}

std::size_t DialectCounts::positionOf(StepIndex step) const {
  const auto after = std::ranges::upper_bound(steps_, step);
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - steps_.begin() - 1, 0));
}

} // namespace lanescope::explain
