// HIP, CUDA and OpenCL C: the device side, as clang has it before any pass.
#pragma once

#include "core/input/Input.h"
#include "core/lit/Plan.h"

#include <stop_token>

namespace lanescope::source {

struct Compilation {
  /// Bitcode, since text would lose the order of uses, on which the back end's choices depend.
  input::Input module;
  /// Steps what clang would go on to do.
  lit::Plan plan;
};

/// The request's further flags are clang's. Its errors and warnings are in the plan.
Compilation compile(const input::Input& file, const lit::Request& request,
                    const std::stop_token& stop);

} // namespace lanescope::source
