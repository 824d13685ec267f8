// One simulated run of a program or a kernel, as it is listed and as a trace keeps it.
#pragma once

#include "core/launch/Report.h"
#include "core/trace/Trace.h"

namespace lanescope::runs {

/// What one run's captures may have, and what a trace keeps of all its runs.
inline constexpr unsigned captureMiB = 256;
inline constexpr unsigned keptMiB = 64;

struct Launch : launch::Launched {
  /// Null where whyNotCaptured says why, or none was wanted.
  std::shared_ptr<const launch::Capture> capture;
  std::vector<launch::Finding> findings;
};

struct Execution {
  /// Of all launches, and of those that were refused.
  std::vector<launch::Finding> findings() const;

  trace::StepIndex step;
  /// Standard output and standard error, where they are kept.
  std::string output;
  std::vector<Launch> launches;
  std::vector<launch::Finding> refusals;
  std::vector<launch::Failure> failures;
  std::vector<std::string> notes;
};

/// One for each fault at a source line or, where there are no lines, at an instruction.
std::vector<launch::Finding> withoutRepeats(std::vector<launch::Finding> findings);

using Executions = std::vector<std::shared_ptr<const Execution>>;

/// The bytes of the trace's file, with these runs in place of any that it keeps. The latest runs'
/// captures are kept first.
std::string savedWith(const Executions& executions, const trace::Trace& trace);
/// Throws trace::TraceError.
Executions keptIn(const trace::Trace& trace);

} // namespace lanescope::runs
