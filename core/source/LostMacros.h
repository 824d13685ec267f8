// A header that is missing takes its macros with it. What then fails is not the fault of the
// declaration that follows, even if that is a kernel:
//
//     #ifndef SOLVER_VERSION            SOLVER_NAMESPACE_BEGIN
//     #error "install the solver"       SOLVER_EXPORT __global__ void step(float* p) { ... }
#pragma once

#include "core/source/Mending.h"

#include <optional>

namespace lanescope::source {

/// The edit that takes out the directive or the macro at fault. Nothing if the error at that byte
/// is about neither.
std::optional<Edit> withoutLostMacro(const Outline& code, const Vocabulary& words,
                                     std::size_t byte);

} // namespace lanescope::source
