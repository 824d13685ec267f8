// The way to add to a trace without changing its records, also after the run has ended. A fact is a
// value of some kind about some subject. The store numbers facts as they arrive, so any number of
// sources can add them. Its value stays in the store until it is asked for.
//
//   trace.append(Batch{.facts = {makeFact({.version = id}, analysedBody, body)}});
//   std::optional<Body> known = trace.fact({.version = id}, analysedBody);
#pragma once

#include "core/trace/Body.h"

namespace lanescope::trace {

/// A step, a function's version or an instruction; or several, as for an instruction at a step.
struct Subject {
  auto operator<=>(const Subject&) const = default;

  StepIndex step;
  VersionId version;
  InstructionId instruction;
};

/// `Value` must be one that Codec.cpp lists. A number is never used for another kind.
template <typename Value>
struct FactKind {
  std::uint32_t number;
};

/// A version's body again, with the divergence and costs that its toolchain was asked for.
inline constexpr FactKind<Body> analysedBody{1};
/// Of the whole trace; see core/runs/Execution.h.
inline constexpr FactKind<std::string> simulatedRuns{3};

/// A later one of the same subject and kind takes its place.
struct Fact {
  Subject subject;
  std::uint32_t kind = 0;
  /// Encoded. It travels beside its batch and not in it, so a decoded batch has none.
  std::string value;
};

} // namespace lanescope::trace
