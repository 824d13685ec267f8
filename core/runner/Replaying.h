// Simulates a step of a trace: its program, or captures with no host code. All of it blocks.
#pragma once

#include "core/runner/Simulation.h"
#include "core/runs/Profile.h"
#include "core/runs/WaveHistory.h"

namespace lanescope::runner {

/// A step of a trace, and what a replay there may take.
struct ReplayStep {
  const trace::Trace& trace;
  trace::StepIndex step;
  const plan::Request& request;
  std::stop_token stop;
};

/// simulate(), with the step's module and its findings' lines. For a saved trace with no kernel
/// asked for, it replays the last run that the trace keeps.
Simulated simulateStep(const input::Input& file, const plan::Plan& plan, const ReplayStep& at,
                       Simulation simulation);

/// With its findings' lines.
Simulated replay(const ReplayStep& at, launch::Replay replay, launch::Scrutiny scrutiny);

// These two throw std::runtime_error, with the reason, if the launch has no capture or does not
// run.
runs::Profile profileOf(const runs::Launch& launch, const ReplayStep& at);
runs::WaveHistory historyOf(const runs::Launch& launch, launch::WaveId wave, const ReplayStep& at);

/// One for each kernel of the step. Throws std::runtime_error.
std::vector<launch::Form> formsAt(const ReplayStep& at);

/// Why a simulation gave nothing.
std::string whyNothing(const Simulated& result);

} // namespace lanescope::runner
