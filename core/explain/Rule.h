// How one attribute propagates over the call graph: where values start, how two meet, and what is
// written at the end. Replay.h runs any such rule. To replay another attribute, add a rule.
//
// The rules follow LLVM 22's AMDGPUAttributor.cpp and, for `convergent`, FunctionAttrs.cpp.
#pragma once

#include "core/explain/Program.h"

#include <functional>

namespace lanescope::explain {

/// The major version of LLVM whose rules these are.
inline constexpr unsigned rulesVersion = 22;

struct State {
  enum class Level : std::uint8_t {
    /// The optimistic start: nothing has arrived.
    Unreached,
    Value,
    /// The pass has given up.
    Lost
  };
  using Numbers = std::array<std::uint32_t, 3>;

  static State of(Numbers numbers) { return {Level::Value, numbers}; }
  static State lost() { return {Level::Lost}; }
  bool isLost() const { return level == Level::Lost; }
  bool reached() const { return level != Level::Unreached; }
  auto operator<=>(const State&) const = default;

  Level level = Level::Unreached;
  Numbers numbers{};
};

/// Why a function starts as it does.
enum class Cause : std::uint8_t {
  None,
  Entry,
  Preset,
  ExternallyVisible,
  AddressTaken,
  Skipped,
  Blocker
};

struct Start {
  State state;
  Cause cause = Cause::None;
  /// Whether nothing that arrives can change it.
  bool final = false;
  /// For a blocker: what the function does, as the rest of a sentence that begins with its name.
  std::string deed;
  /// The instruction or, failing that, the attribute that does it.
  std::optional<std::uint32_t> instruction;
  std::string attribute;
};

struct Rule {
  enum class Direction : std::uint8_t { CallerToCallee, CalleeToCaller };

  std::string attribute;
  Direction direction = Direction::CallerToCallee;
  /// The pass that applies it.
  std::string_view pass = "amdgpu-attributor";
  /// How values meet, in a sentence.
  std::string_view law;
  /// One for each member of the program.
  std::function<std::vector<Start>(const Program&)> starts;
  /// `arriving` is reached, and `own` is not lost.
  std::function<State(const Member&, State own, State arriving)> merge;
  std::function<std::string(State)> spell;
  /// The attribute after the pass; nothing for an absent one.
  std::function<std::optional<std::string>(const Member&, State)> result;
  /// Whether the pass looks at the function unasked. It looks at others only if one of these does.
  std::function<bool(const Member&)> seeded = [](const Member&) { return true; };
  /// Whether an indirect call counts as a call of what it was resolved to.
  bool followsIndirectCalls = true;
  /// LLVM before this version has another rule, or does not infer the attribute.
  unsigned since = 0;
};

const std::vector<Rule>& rules();
const Rule* findRule(std::string_view attribute);
/// As the run's version of LLVM has it. Null where we know that we lack that version's rule.
const Rule* findRule(const trace::Trace& trace, std::string_view attribute);

// The two families, each in a file of its own.
std::vector<Rule> callerToCalleeRules();
std::vector<Rule> calleeToCallerRules();

inline constexpr std::string_view uniformWorkGroups = "uniform-work-group-size";
/// After LLVM 22 that attribute has no value: it is there for true, and absent for false.
Rule valuelessUniformWorkGroups();

/// Makes Rule::starts of a function that looks at one member.
std::function<std::vector<Start>(const Program&)>
eachMember(std::function<Start(const Program&, const Member&)> start);

} // namespace lanescope::explain
