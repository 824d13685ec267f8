// Looking along the timeline: what became of one instruction, and where some text came or went.
#pragma once

#include "core/explain/Lineage.h"
#include "core/explain/Prose.h"

namespace lanescope::diff {

struct InstructionEvent {
  enum class Kind : std::uint8_t {
    Created,
    Changed,
    Moved,
    Replaced,
    Deleted,
    Divergence,
    Cost,
    Lowered,
    /// Into another function, as by inlining or outlining.
    Copied,
    /// The back end made another instruction of it or for it, which is followed from there.
    Derived
  };

  trace::StepIndex step;
  Kind kind = Kind::Created;
  /// The new text, block, verdict or cost.
  std::string detail;
  /// What it is at that step, which after a lowering is another function's instruction.
  trace::SymbolId function;
  trace::InstructionId instruction;
};

std::string_view nameOf(InstructionEvent::Kind kind);

/// Of that one id, in that one function.
std::vector<InstructionEvent> eventsOf(const trace::Trace& trace, trace::SymbolId function,
                                       trace::InstructionId instruction);

/// From what it was made of, in another function or language, on through what it becomes. Being
/// renumbered is no event.
std::vector<InstructionEvent> historyOf(const trace::Trace& trace, trace::SymbolId function,
                                        trace::InstructionId instruction);

void tellHistory(const trace::Trace& trace, const std::vector<InstructionEvent>& events,
                 explain::Prose& prose);

/// What the compiler made of a kernel's declared sizes: the ranges that it put on ids, and the
/// effects that it deleted.
void tellConsequences(const trace::Trace& trace, explain::Snapshot kernel, explain::Prose& prose);

/// A step after which a symbol holds the text more, or less, often than before.
struct TextEvent {
  trace::StepIndex step;
  trace::SymbolId symbol;
  bool appears = false;
};

/// In one symbol or, if that is not valid, in all. Attributes count as spelt out.
std::vector<TextEvent> findText(const trace::Trace& trace, trace::SymbolId symbol,
                                std::string_view text);

} // namespace lanescope::diff
