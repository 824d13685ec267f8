// The three places in which AMDGCN assembly states what a function takes: symbols and comments
// after it, and for a kernel the metadata at the end. Each outranks the one before.
#pragma once

#include "core/text/Assembly.h"

#include <span>

namespace lanescope::text {

/// Of a line that follows the function.
void readResource(std::string_view line, AssemblyFunction& function);

void readKernelMetadata(std::span<const std::string_view> lines,
                        std::vector<AssemblyFunction>& functions);

} // namespace lanescope::text
