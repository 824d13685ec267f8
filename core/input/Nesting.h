// LLVM's and MLIR's parsers recurse, so text is measured before they get it.
#pragma once

#include <optional>
#include <string_view>

namespace lanescope::input {

/// The first line, from 1, on which brackets are nested deeper than `deepest`. `comment` starts
/// one.
std::optional<int> findDeepNesting(std::string_view text, std::string_view comment, int deepest);

} // namespace lanescope::input
