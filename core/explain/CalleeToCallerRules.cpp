// Attributes that say what a function's code does, and so depend on all that it calls.
#include "core/explain/Needs.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using trace::Trait;
using Result = std::optional<std::string>;

Start kept(State state = {}) {
  return {state, Cause::Preset, true};
}

Rule make(std::string attribute, std::string_view law) {
  return {.attribute = std::move(attribute),
          .direction = Rule::Direction::CalleeToCaller,
          .law = law,
          .merge = [](const Member&, State, State arriving) { return arriving; }};
}

/// Which functions the pass gives up on as a whole. Such a function keeps the `amdgpu-no-*`
/// attributes that it came with. One that came with none makes its callers give up too.
std::vector<bool> findGivenUp(const Program& program) {
  const auto& members = program.members();
  const auto hasNone = [](const Member& member) {
    return member.isSkipped() ||
           std::ranges::none_of(member.attributes->attributes, [](const trace::Attribute& each) {
             return each.name.starts_with("amdgpu-no-");
           });
  };
  std::vector<std::vector<FunctionIndex>> callers(members.size());
  std::vector<bool> givenUp(members.size());
  std::vector<FunctionIndex> pending;
  for (FunctionIndex index = 0; index < members.size(); ++index) {
    for (const FunctionIndex callee : members[index].callees)
      callers[callee].push_back(index);
    givenUp[index] = !members[index].isIntrinsic() && findGeneralBlocker(program, members[index]);
    if (givenUp[index])
      pending.push_back(index);
  }
  while (!pending.empty()) {
    const FunctionIndex callee = pending.back();
    pending.pop_back();
    if (hasNone(members[callee]))
      for (const FunctionIndex caller : callers[callee])
        if (!givenUp[caller]) {
          givenUp[caller] = true;
          pending.push_back(caller);
        }
  }
  return givenUp;
}

Rule noInput(std::string_view input) {
  const std::string name = "amdgpu-no-" + std::string(input);
  Rule rule = make(
      name, "A function gets it only if neither it nor anything that it calls needs that input.");
  rule.starts = [=](const Program& program) {
    const std::vector<bool> givenUp = findGivenUp(program);
    return eachMember([&](const Program&, const Member& member) -> Start {
      if (member.isIntrinsic())
        return {.final = true};
      if (auto need = findSanitizerNeed(member, input); need && !member.isSkipped())
        return *need;
      if (member.has(name) && !member.isSkipped())
        return givenUp[static_cast<std::size_t>(&member - program.members().data())]
                   ? kept()
                   : Start{.cause = Cause::Preset};
      if (auto blocker = findGeneralBlocker(program, member))
        return *blocker;
      return findNeed(program, member, input).value_or(Start());
    })(program);
  };
  rule.spell = [](State state) { return state.isLost() ? "may be needed" : "not needed"; };
  rule.result = [=](const Member& member, State state) -> Result {
    return state.isLost() ? member.valueOf(name) : "";
  };
  rule.since = input.starts_with("cluster-id") ? 22 : input == "flat-scratch-init" ? 20 : 0;
  return rule;
}

Rule agprAlloc() {
  constexpr auto name = "amdgpu-agpr-alloc";
  Rule rule = make(name, "A function needs as many AGPRs as the neediest code that it reaches.");
  rule.starts = eachMember([](const Program& program, const Member& member) -> Start {
    const std::string own = member.valueOf(name).value_or("");
    if (member.isIntrinsic())
      return {.final = true};
    if ((own == "0" || own.starts_with("0,")) && !member.isSkipped())
      return kept();
    if (auto unseen = findUnseenCode(member))
      return *unseen;
    if (const Trait* trap = member.trait(Trait::Kind::TrapHandler))
      return blockedBy("traps into a handler function", trap->instruction);
    for (const FunctionIndex index : member.callees) {
      const Member& callee = program[index];
      const std::string& called = callee.facts->name;
      const bool namesRegister =
          called.starts_with("llvm.read_") || called.starts_with("llvm.write_register");
      if (callee.isIntrinsic() && !callee.has("nocallback") && !isTrap(called) && !namesRegister)
        return blockedBy("calls " + called + ", which lacks nocallback and so may run any code",
                         siteOf(member, callee));
    }
    if (const Trait* use = member.trait(Trait::Kind::Agprs))
      return {State::of({use->amount}), Cause::Blocker, false,
              "asks for " + std::to_string(use->amount) + " AGPRs by name or constraint",
              use->instruction};
    return {};
  });
  rule.merge = [](const Member&, State own, State arriving) { return std::max(own, arriving); };
  rule.spell = [](State state) {
    return state.isLost() ? "unknown" : std::to_string(state.numbers[0]);
  };
  rule.result = [](const Member& member, State state) -> Result {
    return state.isLost() || member.has(name) ? member.valueOf(name)
                                              : std::to_string(state.numbers[0]);
  };
  rule.seeded = [](const Member& member) { return member.version().target.hasAgprs; };
  rule.since = 21;
  return rule;
}

/// The pass only ever removes this one. Lost stands for "stays convergent".
Rule convergent() {
  constexpr auto name = "convergent";
  Rule rule = make(
      name,
      "function-attrs removes it from a function that makes no convergent call. It never adds it.");
  rule.pass = "function-attrs";
  rule.followsIndirectCalls = false;
  rule.starts = eachMember([](const Program& program, const Member& member) -> Start {
    if (!member.has(name))
      return {.final = true};
    if (member.isSkipped())
      return {State::lost(), Cause::Skipped, true};
    if (member.version().declaration)
      return blockedBy("is declared convergent", std::nullopt, name);
    for (const Trait& trait : member.version().traits) {
      const auto callee = program.indexOf(trait.callee);
      const bool recursion = callee && program[*callee].facts->component == member.facts->component;
      if (trait.kind == Trait::Kind::ConvergentCall && !recursion)
        return blockedBy("makes a call that is itself marked convergent", trait.instruction);
    }
    return {};
  });
  rule.spell = [](State state) { return state.isLost() ? "convergent" : "not convergent"; };
  rule.result = [](const Member&, State state) -> Result {
    return state.isLost() ? Result("") : std::nullopt;
  };
  return rule;
}

} // namespace

std::vector<Rule> calleeToCallerRules() {
  std::vector<Rule> all{convergent(), agprAlloc()};
  std::ranges::transform(implicitInputs, std::back_inserter(all), noInput);
  return all;
}

} // namespace lanescope::explain
