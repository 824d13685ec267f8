// A RUN line is somebody else's command, and LLVM has many flags and passes that load code, start
// a program or write a file. No list of them stays complete, so the kernel is asked to refuse
// everything except what a compiler needs in order to compute.
#pragma once

namespace lanescope::engine {

/// From now on, every thread may read files, use memory and write to descriptors that are already
/// open. Other system calls fail with EPERM. Throws std::system_error if the kernel cannot do it.
void confine();

} // namespace lanescope::engine
