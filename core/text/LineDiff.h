#pragma once

#include <string>
#include <string_view>

namespace lanescope::text {

/// The hunks of a unified diff, with no heading. Empty if the two have the same lines.
std::string lineDiff(std::string_view before, std::string_view after);

} // namespace lanescope::text
