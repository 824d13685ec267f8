#include "views/steps/StepMatcher.h"

#include "views/common/Text.h"

namespace lanescope::views {

using namespace trace;

StepMatcher::StepMatcher(const Cursor& cursor)
    : cursor_(cursor),
      function_(cursor.filter().selectedFunctionOnly ? cursor.function() : SymbolId()) {}

SymbolId StepMatcher::functionIn(const Step& step) {
  const auto [entry, fresh] = byModule_.try_emplace(step.module);
  if (fresh)
    entry->second = explain::counterpartOf(cursor_.trace(), function_, step.module);
  return entry->second;
}

bool StepMatcher::passMatches(const Step& step) {
  const QString& wanted = cursor_.filter().pass;
  if (wanted.isEmpty())
    return true;
  const auto [entry, fresh] = matchByClass_.try_emplace(step.passClass);
  if (fresh)
    entry->second =
        qt(cursor_.trace().string(step.pass)).contains(wanted, Qt::CaseInsensitive) ||
        qt(cursor_.trace().string(step.passClass)).contains(wanted, Qt::CaseInsensitive);
  return entry->second;
}

bool StepMatcher::isChange(StepIndex index) {
  const Step& step = cursor_.trace().step(index);
  if (const auto* events = cursor_.computed().textEvents(); events && !events->contains(index))
    return false;
  return step.changed && passMatches(step) &&
         (!function_.valid() || cursor_.trace().changedAt(functionIn(step), index));
}

bool StepMatcher::isListed(StepIndex index) {
  if (index.value == 0 || cursor_.trace().step(index).skipped ||
      cursor_.trace().step(index).failed || isChange(index))
    return true;
  if (cursor_.computed().textEvents())
    return false;
  const Step& step = cursor_.trace().step(index);
  const bool ranOnFunction = !function_.valid() || step.unit.function == functionIn(step) ||
                             step.unit.kind == UnitKind::Module;
  return ranOnFunction &&
         (cursor_.filter().showUnchanged || cursor_.trace().noteCount(index).output) &&
         passMatches(step);
}

StepIndex StepMatcher::findChange(int direction) {
  const std::set<StepIndex>& changed = cursor_.trace().changedSteps();
  const auto first = [this](const auto& from, const auto& end) {
    const auto found = std::find_if(from, end, [this](StepIndex step) { return isChange(step); });
    return found == end ? StepIndex() : *found;
  };
  return direction > 0
             ? first(changed.upper_bound(cursor_.step()), changed.end())
             : first(std::reverse_iterator(changed.lower_bound(cursor_.step())), changed.rend());
}

} // namespace lanescope::views
