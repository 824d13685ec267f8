// LLVM's optimisation remarks over a whole run, each with its function and its line.
#pragma once

#include "core/explain/Prose.h"
#include "core/trace/Trace.h"

#include <map>

namespace lanescope::explain {

struct Remark : trace::Note {
  /// Not valid if the trace has no function of that name.
  trace::SymbolId symbol;
  /// Of GPU source, or from the input's debug info; 0 if it is not known.
  int line = 0;
  /// It is about code of a header, which the user did not write.
  bool ofHelper = false;
};

/// In order. Our own warnings about a step's convergent calls are among them, as analyses.
std::vector<Remark> remarksOf(const trace::Trace& trace);
/// Of those steps alone.
std::vector<Remark> remarksOf(const trace::Trace& trace, std::span<const trace::StepIndex> steps);

/// Its step and function, and the instruction that the step found or left there.
Link placeOf(const trace::Trace& trace, const Remark& remark);

/// How much a kernel's author would want to see it: 0 for the many that say little.
int weightOf(const Remark& remark);

/// The text without what only LLVM's own developers read, and with names demangled.
std::string plainTextOf(const trace::Trace& trace, const Remark& remark);

} // namespace lanescope::explain
