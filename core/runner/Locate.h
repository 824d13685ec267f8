// LLVM gives a line and column only for parse errors. For the rest, the place is found from what
// the message quotes: an instruction, a function, an attribute, or a word of a RUN line.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::runner {

/// The diagnostic's own place if it has one. Not known where several places fit equally.
trace::Place locate(const trace::Diagnostic& diagnostic, std::string_view inputText);

/// The trace's diagnostics with their places found, errors first, and then warnings about the
/// user's code.
std::vector<trace::Diagnostic> locatedDiagnostics(const trace::Trace& trace);

} // namespace lanescope::runner
