// What a bisection has found.
#pragma once

#include "core/runs/Execution.h"

namespace lanescope::runs {

struct Verdict {
  /// The first value in memory that the step changes.
  struct Value {
    /// Such as "byte 4 of a buffer".
    std::string where;
    std::string before;
    std::string after;
    /// Its last store: after the step or, if there is none then, before it.
    std::optional<launch::Sighting> store;
    trace::StepIndex stepOfStore;
  };

  /// Not valid if every step does the same.
  trace::StepIndex step;
  /// The launch that differs, from 0.
  std::uint32_t launch = 0;
  std::optional<Value> value;
  /// Those that the program had before the step, and which put the blame on it.
  std::vector<launch::Finding> earlier;
  /// Those of a kind that is new.
  std::vector<launch::Finding> fresh;
  /// All of this, in paragraphs.
  std::vector<std::string> paragraphs;
};

} // namespace lanescope::runs
