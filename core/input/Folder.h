// The files that a compiler leaves of one kernel on its way: Triton's cache, clang's -save-temps,
// and the linker's for link-time optimisation. They share a stem, and their suffixes give the
// order.
#pragma once

#include "core/input/Input.h"

namespace lanescope::input {

/// One input for each kernel and target in the folder or, as in Triton's cache, just below it.
std::variant<std::vector<Input>, ReadError> readFolder(const QString& folder,
                                                       const plan::Limits& limits);

/// Whether it is such a folder, and not one of tests.
bool holdsStages(const QString& folder);

} // namespace lanescope::input
