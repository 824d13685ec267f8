// Evaluates the expressions in which AMDGCN assembly states resources, with LLVM's own assembler.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lanescope::engine {

/// By the assembly's `.set` lines. Nothing for one that has no value.
std::vector<std::optional<std::int64_t>> evaluate(std::string_view assembly,
                                                  const std::vector<std::string>& expressions);

} // namespace lanescope::engine
