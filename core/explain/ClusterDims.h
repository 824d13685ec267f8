// The cluster-dims lattice, as a function's attributes spell it.
//
//        unknown
//        /     \          LLVM writes nothing for the top and the bottom alike,
//     none   variable     so an absent attribute reads as unknown.
//       |    fixed x,y,z
//        \     /
//    not reached yet
#pragma once

#include "core/trace/Symbol.h"

namespace lanescope::explain {

inline constexpr std::string_view amdgpuClusterDims = "amdgpu-cluster-dims";
inline constexpr std::string_view nvvmClusterDim = "nvvm.cluster_dim";

struct ClusterDims {
  enum class Kind : std::uint8_t { Unknown, None, Fixed, Variable };

  /// "unknown", "none", "fixed" or "variable".
  std::string_view kindName() const;
  /// The kind's name, or for a fixed size "2,2,1".
  std::string spelling() const;
  auto operator<=>(const ClusterDims&) const = default;

  Kind kind = Kind::Unknown;
  /// Zeros unless fixed.
  std::array<unsigned, 3> dims{};
  /// There is an attribute, but it is not a size. The kind is then unknown.
  bool malformed = false;
};

ClusterDims clusterDimsOf(const trace::AttributeSet& attributes);
/// None without clusters, and variable if a size is not a constant.
ClusterDims clusterDimsOf(const trace::Launch& launch);
/// The lowest value above both.
ClusterDims join(const ClusterDims& one, const ClusterDims& other);

/// An MLIR kernel's `known_KIND_size`, with or without its `gpu.`; or null.
const trace::Attribute* findKnownSize(const trace::AttributeSet& attributes, std::string_view kind);

/// A list such as "2,2,1", as LLVM reads one in an attribute; or MLIR's `array<i32: 2, 2, 1>`.
std::optional<std::vector<unsigned>> parseIntegers(std::string_view text);

} // namespace lanescope::explain
