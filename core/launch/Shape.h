// How many lanes a launch has, and how they are grouped.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace lanescope::launch {

/// Along x, y and z.
using Dims = std::array<std::uint32_t, 3>;

inline std::uint64_t volumeOf(const Dims& dims) {
  return std::uint64_t{dims[0]} * dims[1] * dims[2];
}

/// The place in `dims` of the one that is counted as `rank`, with x changing fastest.
inline Dims placeOf(std::uint64_t rank, const Dims& dims) {
  return {static_cast<std::uint32_t>(rank % dims[0]),
          static_cast<std::uint32_t>(rank / dims[0] % dims[1]),
          static_cast<std::uint32_t>(rank / dims[0] / dims[1])};
}

inline std::uint64_t rankOf(const Dims& place, const Dims& dims) {
  return (std::uint64_t{place[2]} * dims[1] + place[1]) * dims[0] + place[0];
}

inline std::string spell(const Dims& dims) {
  return std::to_string(dims[0]) + ',' + std::to_string(dims[1]) + ',' + std::to_string(dims[2]);
}

struct Shape {
  bool operator==(const Shape&) const = default;

  /// In blocks.
  Dims grid{1, 1, 1};
  Dims block{1, 1, 1};
  /// In blocks. Unset where the launch names none.
  std::optional<Dims> cluster;
  /// Beyond the kernel's own variables.
  std::uint64_t sharedBytes = 0;
};

} // namespace lanescope::launch
