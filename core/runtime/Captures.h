// Takes a capture of a launch, and runs captures again.
#pragma once

#include "core/engine/decoder/DeviceModule.h"
#include "core/simulator/Grid.h"

namespace lanescope::runtime {

/// Before the launch begins. It has the modules' variables, and the buffers that these and the
/// arguments lead to. Nothing if it would have more than `mostBytes`.
std::optional<launch::Capture> capture(const simulator::Program& kernel,
                                       const simulator::Launch& launch,
                                       const simulator::Memory& memory, std::uint64_t mostBytes);

/// The launch as a user would type it, in place of the guess. A long buffer that is not all one
/// number is given as zeros.
launch::Form formOf(const launch::Capture& capture, const simulator::Program& kernel,
                    launch::Form guess);

/// The news of a launch that has ended.
launch::Record recordOf(const simulator::Grid& grid, simulator::Outcome outcome);

/// Tells a record for each capture of the job's replay. Throws std::runtime_error.
void replay(const launch::Job& job, const launch::Replay& asked);

} // namespace lanescope::runtime
