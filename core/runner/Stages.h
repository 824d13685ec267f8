// The compilers of one run, in the order in which they are started. Most runs have one. A RUN line
// that pipes several gives one timeline, on which each takes over from the one before.
//
// The steps of one module must follow one another. So a compiler in the middle that lowers GPU
// modules holds their steps back, and runs once more for them at the end.
#pragma once

#include "core/input/Input.h"
#include "core/plan/Plan.h"
#include "core/trace/Handover.h"

#include <span>

namespace lanescope::runner {

class Stages {
public:
  struct Stage {
    input::Input input;
    plan::Plan plan;
    /// Unset where there is no other.
    std::optional<trace::Handover> handover;
  };

  Stages() = default;
  Stages(input::Input input, const plan::Plan& plan, std::vector<input::Input> sequelInputs);

  /// Given the trace so far. Null after the last. Throws trace::TraceError.
  const Stage* next(const trace::Trace& trace);
  std::span<const Stage> started() const { return std::span(stages_).first(started_); }

private:
  std::vector<Stage> stages_;
  std::size_t started_ = 0;
  /// The position of the compiler that runs twice.
  std::optional<std::size_t> repeated_;
};

} // namespace lanescope::runner
