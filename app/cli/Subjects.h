// The function and the value that `why` and `reduce` are asked about.
#pragma once

#include "app/cli/Recording.h"
#include "core/explain/Lineage.h"
#include "core/explain/Prose.h"

namespace lanescope::app {

/// --function may be left out where only one function can be meant.
trace::SymbolId subjectOf(const Options& options, const Recording& recording);

/// With the step that has it: for assembly, the last of LLVM IR. Throws if there is none.
std::pair<explain::Snapshot, explain::ValueRef>
findValue(const trace::Trace& trace, explain::Snapshot at, const std::string& name);

/// Not valid if the function makes none.
explain::ValueRef firstCallOf(const trace::Trace& trace, explain::Snapshot at,
                              const std::string& callee);

} // namespace lanescope::app
