// Why a target takes a value for a source of divergence, and why some such values are none. The
// words follow isSourceOfDivergence() of AMDGPU's and NVPTX's TargetTransformInfo.
#pragma once

#include "core/target/Target.h"
#include "core/text/Seeds.h"

namespace lanescope::explain {

// Each gives the rest of a sentence that begins with the value's name.
std::string whyArgumentIsSource(target::Family family, trace::Role role);
std::string whyIsSource(target::Family family, const text::Operation& operation);
/// For a source of LLVM's in which the lanes cannot differ.
std::string whyIsOnlyCaution(target::Family family, const text::Operation& operation);

} // namespace lanescope::explain
