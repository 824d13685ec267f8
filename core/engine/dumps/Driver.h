// The second recorder: it runs a toolchain's own opt, llc or mlir-opt with their dump flags, or
// reads a log of such a run.
#pragma once

#include "core/dump/Recorder.h"
#include "core/engine/Request.h"

namespace lanescope::engine {

/// Returns an exit status.
int recordDumps(Request& request, const decltype(dump::Recorder::Options::nameOf)& nameOf);

/// The flags that make the legacy pass manager dump all that Recorder needs. `passes` are the
/// flags that name passes, if any do.
std::vector<std::string> legacyDumpFlags(std::string_view module,
                                         const std::vector<std::string>& passes = {});

} // namespace lanescope::engine
