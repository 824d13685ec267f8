// A path is any bytes, but Qt opens only those that are UTF-8.
#pragma once

#include <string>

namespace lanescope::input {

/// The path itself if Qt can spell it. Otherwise a link to the same place, which lasts as long as
/// the process and has `\xE9` for such a byte in its name.
std::string spellable(const std::string& path);

} // namespace lanescope::input
