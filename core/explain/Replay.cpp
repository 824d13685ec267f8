#include "core/explain/Replay.h"

#include "core/target/Target.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::explain {

using namespace trace;

Replay::Replay(const Trace& trace, StepIndex step, const Rule& rule)
    : program_(trace, step), rule_(rule), starts_(rule.starts(program_)), sources_(starts_.size()),
      targets_(starts_.size()), applies_(starts_.size()) {
  connect();
  markApplicable();
  propagate();
}

void Replay::connect() {
  const bool downwards = rule_.direction == Rule::Direction::CallerToCallee;
  const auto link = [this](FunctionIndex from, FunctionIndex to) {
    if (!starts_[to].final && from != to) {
      sources_[to].push_back(from);
      targets_[from].push_back(to);
    }
  };
  std::unordered_map<std::uint32_t, FunctionIndex> firstInComponent;
  for (FunctionIndex caller = 0; caller < starts_.size(); ++caller) {
    const Member& member = program_[caller];
    const std::size_t count = !rule_.followsIndirectCalls ? member.directCallees
                              : downwards                 ? member.knownCallees
                                                          : member.callees.size();
    for (const FunctionIndex callee : std::span(member.callees).first(count))
      downwards ? link(caller, callee) : link(callee, caller);

    // A pass on the call graph decides for all of a cycle at once, whatever lies between its
    // members.
    if (rule_.pass == "function-attrs" && member.facts->recursive && member.has(rule_.attribute) &&
        !member.isSkipped()) {
      const FunctionIndex first =
          firstInComponent.try_emplace(member.facts->component, caller).first->second;
      link(first, caller);
      link(caller, first);
    }
  }
}

void Replay::markApplicable() {
  const bool passRuns =
      rule_.pass != "amdgpu-attributor" || target::isAmdgcn(program_.module().triple);
  std::vector<FunctionIndex> pending;
  const auto visit = [&](FunctionIndex function) {
    if (applies_[function] || program_[function].isIntrinsic())
      return;
    applies_[function] = true;
    pending.push_back(function);
  };
  for (FunctionIndex function = 0; passRuns && function < starts_.size(); ++function)
    if (rule_.seeded(program_[function]))
      visit(function);
  while (!pending.empty()) {
    const FunctionIndex asking = pending.back();
    pending.pop_back();
    std::ranges::for_each(sources_[asking], visit);
  }
}

void Replay::propagate() {
  states_ = statesAfter(0);
  std::vector<FunctionIndex> frontier;
  for (FunctionIndex function = 0; function < states_.size(); ++function)
    if (states_[function].reached())
      frontier.push_back(function);

  while (!frontier.empty()) {
    work::checkStop();
    // A loss goes first, so that it and not a clash of values is named as the cause.
    std::ranges::sort(frontier, {}, [this](FunctionIndex function) {
      return std::pair(!states_[function].isLost(), function);
    });
    frontier.erase(std::ranges::unique(frontier).begin(), frontier.end());
    std::vector<Flow> round;
    for (const FunctionIndex from : frontier)
      for (const FunctionIndex to : targets_[from])
        if (applies_[to] && !states_[to].isLost())
          round.push_back({from, to, states_[from]});

    frontier.clear();
    for (Flow& flow : round) {
      flow.before = states_[flow.to];
      flow.after = flow.before.isLost() ? flow.before
                                        : rule_.merge(program_[flow.to], flow.before, flow.value);
      if (flow.after == flow.before)
        continue;
      states_[flow.to] = flow.after;
      frontier.push_back(flow.to);
      if (flow.after.isLost())
        losses_.emplace(flow.to, flow);
    }
    if (!round.empty())
      rounds_.push_back(std::move(round));
  }
}

std::vector<State> Replay::statesAfter(std::size_t rounds) const {
  std::vector<State> states;
  std::ranges::transform(starts_, std::back_inserter(states), &Start::state);
  for (const std::vector<Flow>& round : std::span(rounds_).first(std::min(rounds, rounds_.size())))
    for (const Flow& flow : round)
      states[flow.to] = flow.after;
  return states;
}

const Flow* Replay::lostBy(FunctionIndex function) const {
  const auto found = losses_.find(function);
  return found == losses_.end() ? nullptr : &found->second;
}

bool Replay::deletes(FunctionIndex function) const {
  return rule_.pass == "amdgpu-attributor" && target::isAmdgcn(program_.module().triple) &&
         program_[function].dead;
}

std::optional<std::string> Replay::predicted(FunctionIndex function) const {
  const Member& member = program_[function];
  if (deletes(function))
    return std::nullopt;
  return applies_[function] && !member.isSkipped() ? rule_.result(member, states_[function])
                                                   : member.valueOf(rule_.attribute);
}

bool Replay::allows(FunctionIndex function, const std::optional<std::string>& actual) const {
  const Member& member = program_[function];
  if (actual == predicted(function))
    return true;
  return member.isEntry() && !rule_.seeded(member) &&
         rule_.direction == Rule::Direction::CallerToCallee &&
         (actual == member.valueOf(rule_.attribute) ||
          actual == rule_.result(member, states_[function]));
}

StepIndex findPropagatingStep(const Trace& trace, const Rule& rule, SymbolId function,
                              StepIndex step) {
  const Version* version = trace.versionAt(function, step);
  const auto ranOnFunction = [&](StepIndex index) {
    const Unit& unit = trace.step(index).unit;
    if (unit.kind == UnitKind::Module || unit.function.valid())
      return trace.versionBefore(function, index) &&
             (unit.kind == UnitKind::Module || unit.function == function);
    const std::string& members = trace.string(unit.name); // "(f, g)"
    return trace.changedAt(function, index) ||
           (version &&
            (", " + members.substr(1, members.size() - 2) + ',').find(", " + version->name + ',') !=
                std::string::npos);
  };
  const auto runs = trace.stepsOfPass(rule.pass);
  const auto later = std::ranges::upper_bound(runs, step);
  const auto found = std::find_if(std::reverse_iterator(later), runs.rend(), ranOnFunction);
  if (found == runs.rend())
    return {};
  // The default pipelines run function-attrs twice, and the first run leaves most functions alone.
  const bool provisional = rule.pass == "function-attrs" && version &&
                           trace.attributes(version->attributes).find(rule.attribute) &&
                           std::any_of(later, runs.end(), ranOnFunction);
  return provisional ? StepIndex() : *found;
}

} // namespace lanescope::explain
