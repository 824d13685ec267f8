// What `run`, `bisect` and `render` share: from the options to a simulation of a recorded step.
#pragma once

#include "app/cli/Recording.h"
#include "core/runner/Simulation.h"

namespace lanescope::app {

/// The one kernel that is asked for, with its arguments read; nothing for the whole program.
std::optional<launch::Request> launchOf(const RunOptions& run);

/// An MLIR test's device module appears only at the end of all its compilers.
Options forSimulation(Options options, const input::Input& file);

/// The step that is asked for, or else the optimiser's last. Not valid if the run did not get
/// there.
trace::StepIndex stepToSimulate(const Recording& recording, const Options& options);

/// Runs the kernel that is asked for, or else the host code, or else the launches that a saved
/// trace keeps. `simulation` gives the scrutiny and the streams.
runner::Simulated simulateAt(trace::StepIndex step, const input::Input& file,
                             const Recording& recording, const Options& options,
                             runner::Simulation simulation);

/// With the program's output kept, and not printed. Throws unless a kernel was launched.
runner::Simulated captureAt(trace::StepIndex step, const input::Input& file,
                            const Recording& recording, const Options& options);

} // namespace lanescope::app
