// Which steps of a trace the simulator can run, and what its reports mean there.
#pragma once

#include "core/runner/Simulation.h"

namespace lanescope::runner {

/// The optimiser's last step, in the last device module that has such a kernel; any kernel will do
/// if the name is empty. Not valid if the trace never has LLVM IR.
trace::StepIndex usualStepToRun(const trace::Trace& trace, const std::string& kernel);

/// What the step's kernels are compiled for.
trace::Target cpuAt(const trace::Trace& trace, trace::StepIndex step);

/// With the step's module and its GPU. Throws std::runtime_error unless the step is of LLVM IR.
launch::Job jobAt(const trace::Trace& trace, trace::StepIndex step);

/// Whether another device module of the run has a kernel with the name of one of this step's.
bool sharesKernelNames(const trace::Trace& trace, trace::StepIndex step);

/// The first and the last of LLVM IR in the module of that step, which has some.
trace::StepRange runnableSteps(const trace::Trace& trace, trace::StepIndex step);

/// The step itself if it is LLVM IR and has the kernel, or any with an empty name. For machine
/// code, the last of LLVM IR before it. Otherwise the usual one.
trace::StepIndex stepToRunFor(const trace::Trace& trace, trace::StepIndex step,
                              const std::string& kernel);

/// Says that it ran at that step, gives its places their lines of GPU source, and merges repeats.
void findLines(Simulated& result, const trace::Trace& trace, trace::StepIndex step);

/// As people read it.
std::string plainNameOf(const trace::Trace& trace, trace::StepIndex step,
                        const std::string& function);

} // namespace lanescope::runner
