// What all subcommands begin with: a run recorded to its end, and the step and function asked for.
#pragma once

#include "app/cli/Options.h"
#include "core/explain/Launches.h"

#include <stop_token>

namespace lanescope::app {

struct Recording {
  /// The status that the run's outcome calls for.
  ExitStatus status() const;

  std::shared_ptr<const trace::Trace> trace;
  /// Not valid if the run failed before it got there.
  trace::StepIndex step;
  /// Not valid unless one was asked for.
  trace::SymbolId function;
  plan::Plan plan;
};

/// Shows progress on a terminal, takes Ctrl+C as Cancel, and prints the run's diagnostics.
Recording record(const Options& options);
Recording record(const input::Input& file, const Options& options);

/// Prints the diagnostics of a trace that has ended, and finds the position in it. With
/// `removedToo`, the function may be one that is gone by then.
Recording conclude(std::shared_ptr<const trace::Trace> trace, const Position& position,
                   bool removedToo = false);

/// Those that `launch` and `render --view launch` are asked for.
std::vector<explain::LaunchSite> launchesIn(const Recording& recording, const Options& options);

/// Says so if the target leaves nothing to colour, and how to ask for one that does not.
void printTargetAdvice(const Recording& recording, const explain::CallGraph& graph);

/// Says what was done to read it, and throws if it cannot be read.
input::Input readInput(const Options& options);

} // namespace lanescope::app
