// Applies the cursor's filter to steps.
#pragma once

#include "views/common/Cursor.h"

namespace lanescope::views {

class StepMatcher {
public:
  explicit StepMatcher(const Cursor& cursor);

  /// The function that the filter is about; not valid for all of them.
  trace::SymbolId function() const { return function_; }
  /// Whether the step passes the filter and changed something that it is about.
  bool isChange(trace::StepIndex step);
  /// Whether the step belongs in the list. One that printed something does, changed or not.
  bool isListed(trace::StepIndex step);
  /// The nearest change after (+1) or before (-1) the cursor; not valid if there is none.
  trace::StepIndex findChange(int direction);

  /// The filter's function as the step's module has it.
  trace::SymbolId functionIn(const trace::Step& step);

private:
  bool passMatches(const trace::Step& step);

  const Cursor& cursor_;
  trace::SymbolId function_;
  std::unordered_map<trace::ModuleId, trace::SymbolId> byModule_;
  std::unordered_map<trace::StringId, bool> matchByClass_;
};

} // namespace lanescope::views
