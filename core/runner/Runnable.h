// Which steps of a trace the simulator can run, and what its reports mean there.
#pragma once

#include "core/explain/SourceMap.h"
#include "core/launch/Job.h"

namespace lanescope::runner {

/// The optimiser's last step, in the last device module that has such a kernel; any kernel will do
/// if the name is empty. Not valid if the trace never has LLVM IR.
trace::StepIndex usualStepToRun(const trace::Trace& trace, const std::string& kernel);

/// With the step's module and its GPU. Throws std::runtime_error unless the step is of LLVM IR.
launch::Job jobAt(const trace::Trace& trace, trace::StepIndex step);

/// Whether another device module of the run has a kernel with the name of one of this step's.
bool sharesKernelNames(const trace::Trace& trace, trace::StepIndex step);

/// Gives the places of a step's module their lines of GPU source.
class PlaceFinder {
public:
  PlaceFinder(const trace::Trace& trace, trace::StepIndex step)
      : trace_(trace), step_(step), lines_(trace) {}

  /// Also leaves out the innermost calls if they are of helpers, which have no lines.
  void complete(launch::CallStack& stack) const;

private:
  const trace::Trace& trace_;
  trace::StepIndex step_;
  explain::SourceMap lines_;
};

/// As people read it.
std::string plainNameOf(const trace::Trace& trace, trace::StepIndex step,
                        const std::string& function);

} // namespace lanescope::runner
