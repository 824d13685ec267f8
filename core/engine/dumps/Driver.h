// The second recorder: it runs a toolchain's own opt, llc or mlir-opt with their dump flags, or
// reads a log of such a run.
#pragma once

#include "core/dump/Recorder.h"
#include "core/engine/Serve.h"

namespace lanescope::engine {

/// Returns an exit status. A log is taken to be of the version in `compiler`.
int recordDumps(Task& task, const dump::Compiler& compiler);

/// A tool's own flags for dumps would get in the way of the recording.
std::vector<std::string> withoutDumpFlags(std::vector<std::string> flags);

} // namespace lanescope::engine
