// A RUN line is somebody else's command, and LLVM has many flags and passes that load code, start
// a program or write a file. No list of them stays complete, so the kernel is asked to refuse
// everything except what a compiler needs in order to compute.
//
// All functions throw std::system_error if the kernel cannot do its part.
#pragma once

#include <cstdint>
#include <string>

namespace lanescope::sandbox {

/// Plugins are allowed only where the user, and not the file, has named one.
enum class Plugins : std::uint8_t { Refused, Allowed };

/// From now on, every thread may read files, use memory and write to descriptors that are already
/// open. Other system calls fail with EPERM.
void confine(Plugins plugins);

/// A seccomp program for a tool that is about to be started. It ends the tool with SIGSYS if that
/// starts another or opens a socket. With `writes`, the tool may create and change files, and
/// Landlock must say where.
std::string filterForTool(bool writes);

/// For a tool whose libraries are loaded: SIGSYS ends it if it loads more, or becomes another.
void forbidNewCode();

} // namespace lanescope::sandbox
