#include "core/explain/MissingAttributes.h"

#include "core/explain/WhyAttribute.h"

#include <algorithm>

namespace lanescope::explain {

std::vector<MissingAttribute> missingAttributes(const trace::Trace& trace, trace::StepIndex step,
                                                trace::SymbolId function) {
  std::vector<MissingAttribute> missing;
  const trace::Version* const version = trace.versionAt(function, step);
  if (!version || version->declaration || version->language == trace::Language::Mlir)
    return missing;
  for (const Rule& rule : rules()) {
    // Nobody wants `convergent`: it is the one that a pass takes away.
    if (rule.attribute == "convergent" ||
        trace.attributes(version->attributes).find(rule.attribute))
      continue;
    const AttributeAnswer answer = whyAttribute(trace, step, function, rule.attribute);
    const auto index = answer.replay ? answer.replay->program().indexOf(function) : std::nullopt;
    if (!index || !answer.replay->applies(*index) || !answer.replay->state(*index).isLost() ||
        answer.replayed || answer.replay->start(*index).cause == Cause::Entry)
      continue;
    std::string reason = answer.reason;
    std::ranges::replace(reason, '-', ' ');
    missing.push_back({rule.attribute, answer.blocker.value_or(reason)});
  }
  return missing;
}

} // namespace lanescope::explain
