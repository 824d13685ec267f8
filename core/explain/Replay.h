// Our replay of one attribute's propagation, round by round, from the IR before the pass. LLVM
// keeps no record of the order in which it worked, so the rounds are ours: in each, every function
// whose state has just changed tells its neighbours.
#pragma once

#include "core/explain/Rule.h"

namespace lanescope::explain {

/// A value that travelled along one call, and what it did on arrival.
struct Flow {
  FunctionIndex from = 0;
  FunctionIndex to = 0;
  State value;
  State before;
  State after;
};

class Replay {
public:
  Replay(const trace::Trace& trace, trace::StepIndex step, const Rule& rule);

  const Program& program() const { return program_; }
  const Rule& rule() const { return rule_; }
  const std::vector<std::vector<Flow>>& rounds() const { return rounds_; }
  const Start& start(FunctionIndex function) const { return starts_.at(function); }
  State state(FunctionIndex function) const { return states_.at(function); }
  /// All states after that many rounds.
  std::vector<State> statesAfter(std::size_t rounds) const;
  /// The flow on whose arrival the pass gave up on the function, if it was one.
  const Flow* lostBy(FunctionIndex function) const;
  /// Whose values flow into the function.
  const std::vector<FunctionIndex>& sources(FunctionIndex function) const {
    return sources_.at(function);
  }
  /// Whether the pass looks at the function at all.
  bool applies(FunctionIndex function) const { return applies_.at(function); }
  bool deletes(FunctionIndex function) const;
  /// The attribute after the pass; nothing if it is absent or the function is deleted.
  std::optional<std::string> predicted(FunctionIndex function) const;
  /// Whether the pass can have left that. It rewrites an entry's own value in full form, "4" as
  /// "4,16", only if a callee happens to ask for it, and the order of asking is not replayed.
  bool allows(FunctionIndex function, const std::optional<std::string>& actual) const;

private:
  void connect();
  void markApplicable();
  void propagate();

  Program program_;
  const Rule& rule_;
  std::vector<Start> starts_;
  std::vector<State> states_;
  std::vector<std::vector<FunctionIndex>> sources_;
  std::vector<std::vector<FunctionIndex>> targets_;
  std::vector<bool> applies_;
  std::vector<std::vector<Flow>> rounds_;
  std::unordered_map<FunctionIndex, Flow> losses_;
};

/// The run of the rule's pass that has had its say on the function by `step`; not valid if none
/// has.
trace::StepIndex findPropagatingStep(const trace::Trace& trace, const Rule& rule,
                                     trace::SymbolId function, trace::StepIndex step);

} // namespace lanescope::explain
