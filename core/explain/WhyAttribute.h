// Why a function has, or lacks, an attribute.
#pragma once

#include "core/explain/Prose.h"
#include "core/explain/Replay.h"

#include <memory>

namespace lanescope::explain {

/// A step that added, changed or removed the attribute.
struct AttributeEvent {
  trace::StepIndex step;
  std::optional<std::string> before;
  std::optional<std::string> after;
};

struct AttributeAnswer {
  /// What the IR holds at the step asked about.
  std::optional<std::string> value;
  /// Null where the rule is not replayed. Good only until the trace grows.
  std::shared_ptr<const Replay> replay;
  /// The step of the pass that was replayed; not valid if the replay is a prediction.
  trace::StepIndex passStep;
  std::optional<std::string> replayed;
  /// Whether the replay gave what the pass did. Unset if the pass has not run.
  std::optional<bool> agrees;
  std::string state;
  /// One of the words in docs/why.md.
  std::string reason;
  std::vector<trace::SymbolId> origins;
  /// The instruction or attribute that prevents an inference.
  std::optional<std::string> blocker;
  /// Over the whole run.
  std::vector<AttributeEvent> history;
  Prose prose;
  /// What LLVM itself printed of the function, where a pass used the Attributor.
  Prose states;
};

/// The function must exist at the step, or just before it.
AttributeAnswer whyAttribute(const trace::Trace& trace, trace::StepIndex step,
                             trace::SymbolId function, const std::string& attribute);

} // namespace lanescope::explain
