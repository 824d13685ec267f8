// The host code of a CUDA or HIP file, compiled for this machine and linked with the simulator's
// runtime. It has no device code: the runtime is given that when it starts.
#pragma once

#include "core/plan/Plan.h"

#include <stop_token>

namespace lanescope::source {

/// `program` is in a scratch folder. Throws std::runtime_error, with clang's errors or the names of
/// what the program calls and nothing has.
void buildHostProgram(const plan::FrontEnd& source, const plan::Request& request,
                      const std::filesystem::path& runtime, const std::filesystem::path& program,
                      const std::stop_token& stop);

} // namespace lanescope::source
