// One launch with its arguments and the memory that it could reach. With it the kernel runs again,
// at any step and with no host code.
#pragma once

#include "core/launch/Shape.h"

#include <vector>

namespace lanescope::launch {

struct CapturedRegion {
  /// The number of a simulator::Region::Kind.
  std::uint8_t kind = 0;
  std::uint64_t start = 0;
  /// For messages.
  std::string name;
  /// In the module, if it is one of its variables.
  std::string variable;
  std::string bytes;
  /// For each byte, the bits that something has written. Empty for all.
  std::string written;
};

struct Capture {
  std::uint64_t size() const {
    std::uint64_t sum = arguments.size();
    for (const CapturedRegion& region : regions)
      sum += region.bytes.size() + region.written.size();
    return sum;
  }

  std::string kernel;
  Shape shape;
  bool cooperative = false;
  std::string arguments;
  std::vector<CapturedRegion> regions;
};

/// What a launch has left.
struct Aftermath {
  std::vector<CapturedRegion> regions;
  /// To standard output and to standard error.
  std::string printed;
};

} // namespace lanescope::launch
