// CUDA programs are written for nvcc, which takes some device code that clang refuses. Each such
// thing is given to clang with nvcc's meaning, and stays a warning.
#pragma once

#include "core/source/Choices.h"
#include "core/source/Mending.h"

namespace lanescope::source {

/// For the errors that clang can be told to let pass.
Flags lenientFlags();

/// For the others: edits that spell the code as clang needs it. Empty if nvcc refuses it too, or
/// no spelling is known.
std::vector<Edit> respell(const Outline& code, std::size_t byte, std::string_view error);

} // namespace lanescope::source
