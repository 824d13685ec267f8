// Why an argument, instruction or branch is divergent, or uniform.
#pragma once

#include "core/explain/Prose.h"
#include "core/flow/Divergence.h"
#include "core/trace/Trace.h"

namespace lanescope::explain {

struct ValueAnswer {
  struct Step {
    /// `%name`, or the text of an instruction that has none.
    std::string value;
    flow::Spread cause = flow::Spread::Source;
    ValueRef ref;
  };

  trace::Uniformity uniformity = trace::Uniformity::Unknown;
  /// LLVM calls it divergent, although no lane can differ.
  bool onlyCaution = false;
  std::vector<Step> chain;
  /// For a source.
  std::vector<std::string> taints;
  Prose prose;
};

/// An argument or result by its name, or a block's terminator by the block's. Not valid if the
/// function has no such name at the step.
ValueRef findValue(const trace::Trace& trace, trace::StepIndex step, trace::SymbolId function,
                   std::string_view name);

/// The name by which findValue() finds it; empty if it has none.
std::string nameOfValue(const trace::Trace& trace, trace::StepIndex step, trace::SymbolId function,
                        const ValueRef& value);

/// Nothing if the value does not exist at the step.
std::optional<ValueAnswer> whyValue(const trace::Trace& trace, trace::StepIndex step,
                                    trace::SymbolId function, const ValueRef& value);

/// The chain alone, of a value in LLVM IR.
std::vector<ValueAnswer::Step> chainOf(const trace::Trace& trace, trace::StepIndex step,
                                       trace::SymbolId function, const ValueRef& value);

std::string_view nameOf(flow::Spread cause);

} // namespace lanescope::explain
