#include "core/explain/Rule.h"

#include <algorithm>

namespace lanescope::explain {

const std::vector<Rule>& rules() {
  static const std::vector<Rule> all = [] {
    std::vector<Rule> both = callerToCalleeRules();
    std::ranges::move(calleeToCallerRules(), std::back_inserter(both));
    return both;
  }();
  return all;
}

const Rule* findRule(std::string_view attribute) {
  const auto found = std::ranges::find(rules(), attribute, &Rule::attribute);
  return found == rules().end() ? nullptr : &*found;
}

std::function<std::vector<Start>(const Program&)>
eachMember(std::function<Start(const Program&, const Member&)> start) {
  return [start = std::move(start)](const Program& program) {
    std::vector<Start> starts;
    starts.reserve(program.members().size());
    for (const Member& member : program.members())
      starts.push_back(start(program, member));
    return starts;
  };
}

} // namespace lanescope::explain
