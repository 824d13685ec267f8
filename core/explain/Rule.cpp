#include "core/explain/Rule.h"

#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

/// The version cannot tell: a log names none, and the form changed between two releases. But the
/// newer LLVM rewrites the old form as it reads it, and so never prints it.
bool hasValuelessForm(const trace::Trace& trace) {
  const bool newer = trace.release().major > rulesVersion;
  if (trace.release().known() && !newer)
    return false;
  bool valueless = newer;
  for (trace::AttributeSetId set(0); set.value < trace.attributeSetCount(); ++set.value)
    if (const trace::Attribute* found = trace.attributes(set).find(uniformWorkGroups)) {
      if (found->value.empty())
        return true;
      valueless = false;
    }
  return valueless;
}

} // namespace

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

const Rule* findRule(const trace::Trace& trace, std::string_view attribute) {
  if (attribute == uniformWorkGroups && hasValuelessForm(trace)) {
    static const Rule valueless = valuelessUniformWorkGroups();
    return &valueless;
  }
  const Rule* rule = findRule(attribute);
  return rule && trace.release().known() && trace.release().major < rule->since ? nullptr : rule;
}

std::function<std::vector<Start>(const Program&)>
eachMember(std::function<Start(const Program&, const Member&)> start) {
  return [start = std::move(start)](const Program& program) {
    std::vector<Start> starts;
    starts.reserve(program.members().size());
    for (const Member& member : program.members()) {
      work::checkStop();
      starts.push_back(start(program, member));
    }
    return starts;
  };
}

} // namespace lanescope::explain
