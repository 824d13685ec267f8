// printf's formats, as the GPUs' runtimes read them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace lanescope::builtins {

/// What a conversion wants next.
struct Wanted {
  /// As a C caller would pass it: 4 or 8.
  unsigned bytes = 4;
  bool isString = false;
};

/// `next` gives a string's text, or else the argument's bytes. Those of a real may be 4 or 8, and
/// those of an OpenCL vector are all its elements'.
std::string format(std::string_view pattern, const std::function<std::string(Wanted)>& next);

} // namespace lanescope::builtins
