// Attributes that a kernel has from its launch, and hands down to what it calls.
#include "core/explain/Rule.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using Numbers = State::Numbers;
using Result = std::optional<std::string>;

constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t largestWorkGroup = 1024;

std::string joined(const Numbers& numbers, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i)
    text += (i == 0 ? "" : ",") + std::to_string(numbers[i]);
  return text;
}

/// The attribute's numbers laid over `defaults`.
Numbers numbersOf(const Member& member, std::string_view attribute, Numbers defaults) {
  const auto given =
      parseIntegers(member.valueOf(attribute).value_or("")).value_or(std::vector<unsigned>());
  std::copy_n(given.begin(), std::min(given.size(), defaults.size()), defaults.begin());
  return defaults;
}

Start fixed(State state, Cause cause) {
  return {state, cause, true};
}

/// A function can take its callers' word only if all of them are in sight. `fallback` is what it
/// is left with otherwise.
Start fromCallers(const Member& member, State own = {}, State fallback = State::lost()) {
  if (member.version().externallyVisible)
    return fixed(fallback, Cause::ExternallyVisible);
  if (member.escapes)
    return fixed(fallback, Cause::AddressTaken);
  if (!member.version().exactDefinition)
    return {fallback, Cause::Blocker, true, "has a definition that may be replaced",
            {},       "nobuiltin"};
  return {own, own.reached() ? Cause::Preset : Cause::None};
}

/// Fills in what all these rules share.
Rule make(std::string attribute, std::string_view law, std::function<Start(const Member&)> start) {
  return {.attribute = std::move(attribute),
          .law = law,
          .starts = eachMember([start = std::move(start)](const Program&, const Member& member) {
            return member.isSkipped() ? fixed(State::lost(), Cause::Skipped) : start(member);
          })};
}

Rule clusterDims() {
  constexpr Numbers none{0, 0, 0};
  constexpr Numbers variable{1024, 1024, 1024};
  Rule rule = make(std::string(amdgpuClusterDims),
                   "Equal sizes stay, different sizes give variable, and a cluster with no cluster "
                   "gives unknown.",
                   [](const Member& member) {
                     const bool preset =
                         member.has(amdgpuClusterDims) && !member.facts->clusterDims.malformed;
                     const State own =
                         preset ? State::of(numbersOf(member, amdgpuClusterDims, {})) : State();
                     return member.isEntry() ? fixed(preset ? own : State::lost(), Cause::Entry)
                                             : fromCallers(member, own);
                   });
  rule.merge = [=](const Member&, State own, State arriving) {
    if (!own.reached() || arriving.isLost() || own == arriving)
      return arriving;
    return own.numbers == none || arriving.numbers == none ? State::lost() : State::of(variable);
  };
  rule.spell = [=](State state) -> std::string {
    return state.isLost()              ? "unknown"
           : !state.reached()          ? "not reached"
           : state.numbers == none     ? "none"
           : state.numbers == variable ? "variable"
                                       : joined(state.numbers, 3);
  };
  rule.result = [](const Member& member, State state) -> Result {
    return state.level == State::Level::Value ? joined(state.numbers, 3)
                                              : member.valueOf(amdgpuClusterDims);
  };
  rule.seeded = [](const Member& member) {
    return !member.version().declaration && member.version().target.hasClusters;
  };
  return rule;
}

/// A range from 1 to `largest` says nothing, so it is neither honoured nor written.
void finishRange(Rule& rule, std::uint32_t (*largest)(const Member&)) {
  rule.spell = [](State state) {
    return state.isLost() ? "unknown" : !state.reached() ? "not reached" : joined(state.numbers, 2);
  };
  rule.result = [name = rule.attribute, largest](const Member& member, State state) -> Result {
    const Numbers range{std::max(state.numbers[0], 1U),
                        std::min(state.numbers[1], largest(member))};
    const bool written = state.level == State::Level::Value &&
                         range != Numbers{1, largest(member)} && range[0] <= range[1] + 1;
    return written ? joined(range, 2) : member.valueOf(name);
  };
  rule.seeded = [](const Member& member) { return !member.isEntry(); };
}

Rule flatWorkGroupSize() {
  constexpr auto name = "amdgpu-flat-work-group-size";
  Rule rule =
      make(name, "A function gets the smallest range that holds all its callers' ranges.",
           [](const Member& member) {
             constexpr Numbers widest{1, largestWorkGroup};
             if (const Numbers own = numbersOf(member, name, widest); own != widest)
               return fixed(State::of(own), member.isEntry() ? Cause::Entry : Cause::Preset);
             if (member.isEntry() && member.version().role == trace::Role::Shader &&
                 member.version().convention != "amdgpu_cs")
               return fixed(State::of({1, member.version().target.waveSize}), Cause::Entry);
             Start start = fromCallers(member);
             start.cause = member.isEntry() && start.final ? Cause::Entry : start.cause;
             return start;
           });
  rule.merge = [](const Member&, State own, State arriving) {
    if (!own.reached() || arriving.isLost())
      return arriving;
    return State::of({std::min(own.numbers[0], arriving.numbers[0]),
                      std::max(own.numbers[1], arriving.numbers[1])});
  };
  finishRange(rule, [](const Member&) { return largestWorkGroup; });
  return rule;
}

Rule wavesPerEu() {
  constexpr auto name = "amdgpu-waves-per-eu";
  Rule rule = make(
      name, "Each end of the range is the largest among the callers, so 1,1 with 8,8 gives 8,8.",
      [](const Member& member) {
        const Numbers widest{1, member.version().target.mostWavesPerUnit};
        if (const Numbers own = numbersOf(member, name, widest); own != widest)
          return fixed(State::of(own), member.isEntry() ? Cause::Entry : Cause::Preset);
        return member.isEntry() ? fixed(State::lost(), Cause::Entry) : fromCallers(member);
      });
  rule.merge = [](const Member&, State own, State arriving) {
    return arriving.isLost() ? arriving
                             : State::of({std::max(own.numbers[0], arriving.numbers[0]),
                                          std::max(own.numbers[1], arriving.numbers[1])});
  };
  finishRange(rule, [](const Member& member) -> std::uint32_t {
    return member.version().target.mostWavesPerUnit;
  });
  rule.since = 21;
  return rule;
}

Rule maxNumWorkgroups() {
  constexpr auto name = "amdgpu-max-num-workgroups";
  static const auto limitOf = [](const Member& member) {
    return numbersOf(member, name, {unlimited, unlimited, unlimited});
  };
  static const auto stateOf = [](Numbers numbers) {
    return std::ranges::count(numbers, unlimited) > 0 ? State::lost() : State::of(numbers);
  };
  Rule rule = make(
      name, "Each dimension is the largest among the callers, but no more than the function's own.",
      [](const Member& member) {
        const State own = stateOf(limitOf(member));
        return member.isEntry() ? fixed(own, Cause::Entry) : fromCallers(member, {}, own);
      });
  rule.merge = [](const Member& member, State own, State arriving) {
    Numbers numbers = limitOf(member);
    for (std::size_t i = 0; i < numbers.size() && !arriving.isLost(); ++i)
      numbers[i] = std::min(numbers[i], std::max(own.numbers[i], arriving.numbers[i]));
    return stateOf(numbers);
  };
  rule.spell = [](State state) {
    return state.isLost() ? "unknown" : !state.reached() ? "not reached" : joined(state.numbers, 3);
  };
  rule.result = [](const Member& member, State state) -> Result {
    return state.isLost() ? member.valueOf(name) : joined(state.numbers, 3);
  };
  rule.since = 20;
  return rule;
}

/// `truth` is the attribute's value where it holds.
Rule uniformWorkGroupSize(const std::string& truth) {
  Rule rule = make(std::string(uniformWorkGroups), "It is true only if it is true of every caller.",
                   [truth](const Member& member) {
                     if (member.version().convention != "amdgpu_kernel")
                       return fromCallers(member);
                     return fixed(member.valueOf(uniformWorkGroups) == truth ? State::of({1})
                                                                             : State::lost(),
                                  Cause::Entry);
                   });
  rule.merge = [](const Member&, State, State arriving) { return arriving; };
  rule.spell = [](State state) {
    return state.isLost() ? "false" : state.reached() ? "true" : "not reached";
  };
  rule.result = [](const Member&, State state) -> Result {
    return state.isLost() ? "false" : "true";
  };
  return rule;
}

} // namespace

std::vector<Rule> callerToCalleeRules() {
  return {clusterDims(), flatWorkGroupSize(), wavesPerEu(), maxNumWorkgroups(),
          uniformWorkGroupSize("true")};
}

Rule valuelessUniformWorkGroups() {
  Rule rule = uniformWorkGroupSize("");
  rule.result = [](const Member& member, State state) -> Result {
    return state.isLost() ? member.valueOf(uniformWorkGroups) : "";
  };
  return rule;
}

} // namespace lanescope::explain
