// Turns what a compiler said as it failed into diagnostics. LLVM's words are kept; we add the pass
// that was running.
#pragma once

#include "core/input/Input.h"
#include "core/trace/Trace.h"

#include <optional>

namespace lanescope::runner {

/// For a run that exited with an error. Warnings printed before it come first.
std::vector<trace::Diagnostic> explainFailure(const trace::Trace& trace, const std::string& said,
                                              bool confined);

/// Whether the run ended at an error in the input's text.
bool failedToParse(const trace::Trace& trace);

/// LLVM aborts on IR that a pass broke, but that is a finding and not a crash.
bool isVerifierFailure(const std::string& said);
/// Whether the verifier ran straight after the pass that broke it.
bool blamesLastPass(const std::string& said);

bool isOutOfMemory(const std::string& said);
trace::Diagnostic explainOutOfMemory(const trace::Trace& trace, const std::string& said,
                                     const plan::Limits& limits);
/// Nothing unless the input is nested deeper than the limit.
std::optional<trace::Diagnostic> refuseNesting(const input::Input& input,
                                               const plan::Limits& limits);
trace::Diagnostic explainHang(const trace::Trace& trace, int seconds, const std::string& said);
trace::Diagnostic explainCrash(const trace::Trace& trace, int signal, const std::string& said);

} // namespace lanescope::runner
