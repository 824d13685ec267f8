// HIP, CUDA and OpenCL C: the device side, as clang has it before any pass.
#pragma once

#include "core/input/Input.h"
#include "core/plan/Plan.h"

#include <stop_token>

namespace lanescope::source {

struct Compilation {
  /// Bitcode, since text would lose the order of uses, on which the back end's choices depend.
  input::Input module;
  /// Steps what clang would go on to do.
  plan::Plan plan;
};

/// By the file itself, or by a flag such as `-x hip`.
bool isGpuSource(const input::Input& file, const plan::Request& request);

/// The request's further flags are clang's or nvcc's. Its errors and warnings are in the plan.
Compilation compile(const input::Input& file, const plan::Request& request,
                    const std::stop_token& stop);

} // namespace lanescope::source
