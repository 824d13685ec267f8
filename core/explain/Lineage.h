// Follows functions and instructions from one language to the next: MLIR, LLVM IR, assembly.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::explain {

/// A function as it is after a step.
struct Snapshot {
  bool valid() const { return step.valid() && function.valid(); }
  bool operator==(const Snapshot&) const = default;

  trace::StepIndex step;
  trace::SymbolId function;
};

/// The same function in another module of the run; not valid if that has none.
trace::SymbolId counterpartOf(const trace::Trace& trace, trace::SymbolId function,
                              trace::ModuleId module);

/// The first or last step at which the function, or its counterpart, exists in a language. Of
/// several targets, the function's own counts, or else the first.
Snapshot firstIn(const trace::Trace& trace, trace::SymbolId function, trace::Language language);
Snapshot lastIn(const trace::Trace& trace, trace::SymbolId function, trace::Language language);

/// The function as instruction selection found it, after the back end's own passes on IR.
Snapshot beforeSelection(const trace::Trace& trace, trace::SymbolId function);
/// The function's machine code as the first register allocator found it.
Snapshot beforeAllocation(const trace::Trace& trace, trace::SymbolId function);

/// Among the function's instructions, if it has that one.
std::optional<std::uint32_t> positionOf(const trace::Trace& trace, Snapshot at,
                                        trace::InstructionId instruction);

/// What the step found of the function: for a translation, its last state in MLIR.
Snapshot snapshotBefore(const trace::Trace& trace, Snapshot now);

/// The instruction itself, or the one that stood for it at an earlier step.
trace::InstructionId ancestorAt(const trace::Trace& trace, trace::InstructionId instruction,
                                trace::StepIndex step);

/// The positions in `there` of what the instruction, seen at `step`, came from or became.
std::vector<std::uint32_t> relativesOf(const trace::Trace& trace, trace::InstructionId instruction,
                                       trace::StepIndex step, Snapshot there);

/// relativesOf() for many instructions of one step, at the price of one.
class Relatives {
public:
  Relatives(const trace::Trace& trace, trace::StepIndex step, Snapshot there);
  std::vector<std::uint32_t> of(trace::InstructionId instruction) const;

private:
  const trace::Trace& trace_;
  /// The last step that both sides come from.
  trace::StepIndex common_;
  std::unordered_map<trace::InstructionId, std::vector<std::uint32_t>> byAncestor_;
};

/// Divergence and costs for the ops of an MLIR step, from the optimised LLVM IR made of them.
class DerivedFacts {
public:
  /// Empty unless the step is in MLIR and the run went on past it.
  DerivedFacts(const trace::Trace& trace, trace::StepIndex step);

  struct Counterpart {
    /// The greatest of an op's counterparts gives it its verdict.
    std::pair<trace::Uniformity, bool> weight() const { return {uniformity, !onlyCaution}; }

    Snapshot snapshot;
    std::uint32_t position = 0;
    trace::Uniformity uniformity = trace::Uniformity::Unknown;
    bool onlyCaution = false;
    bool underDivergentControl = false;
    trace::PerCostKind<trace::Cost> costs;
  };

  /// Those in the function's own counterpart or, if it was inlined away, those in its callers.
  std::vector<Counterpart> counterpartsOf(trace::SymbolId function, trace::InstructionId op) const;
  /// The function's body, in which an op is divergent if any counterpart is, and costs their sum.
  trace::Body bodyOf(trace::SymbolId function) const;

private:
  const trace::Trace& trace_;
  trace::StepIndex step_;
  std::unordered_map<trace::InstructionId, std::vector<Counterpart>> byOp_;
};

} // namespace lanescope::explain
