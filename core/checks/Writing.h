// Writes checks that a tool's output passes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lanescope::checks {

/// The pattern that matches just that text.
std::string patternFor(std::string_view text);

/// Directives with no comment mark, for one function or, if that is empty or not found, for all.
/// They hold whatever numbers attribute groups and metadata get.
std::vector<std::string> checksFor(std::string_view output, std::string_view function);

} // namespace lanescope::checks
