// Numbers of things, in sentences.
#pragma once

#include <cstdint>
#include <string>

namespace lanescope::text {

/// "1 lane", "1,024 lanes", "2 branches". `plural` is for a noun whose end does not just grow.
std::string counted(std::int64_t count, const std::string& noun, const std::string& plural = {});

} // namespace lanescope::text
