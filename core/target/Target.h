// What a triple and a CPU mean. A new spelling or a new GPU is an edit here, and nowhere else.
#pragma once

#include "core/trace/Symbol.h"

#include <functional>
#include <optional>

namespace lanescope::target {

/// The GPUs whose lanes LLVM models. All other targets, and none at all, are Other.
enum class Family : std::uint8_t { Other, Amdgcn, R600, Nvptx };

Family familyOf(std::string_view triple);
Family familyOfCpu(std::string_view cpu);
/// Of an MLIR op or attribute, by its dialect.
Family familyOfOp(std::string_view name);

inline bool isAmdgcn(std::string_view triple) {
  return familyOf(triple) == Family::Amdgcn;
}

inline bool isNvptx(std::string_view triple) {
  return familyOf(triple) == Family::Nvptx;
}

/// What we take where the user has named only the family. The CPUs have clusters.
struct Defaults {
  const char* triple = "";
  const char* openClTriple = "";
  const char* cpu = "";
  /// MLIR's lowerings for NVIDIA want the CPU's own extensions.
  const char* mlirCpu = "";
};
Defaults defaultsOf(Family family);
/// One of each generation that is in use, the oldest first.
std::vector<std::string_view> typicalCpusOf(Family family);

/// After version 22, LLVM calls the architecture `amdgpu` and folds the CPU into it, as in
/// `amdgpu9.42-amd-amdhsa`. This is the same target as earlier versions spell it.
struct OlderSpelling {
  std::string triple;
  /// Empty where the triple names none.
  std::string cpu;
};
inline constexpr int firstWithCpuInTriple = 23;
/// Nothing for any other triple.
std::optional<OlderSpelling> olderSpellingOf(std::string_view triple);

/// For the user to choose from.
std::vector<std::string> commonTriples();

/// The family's word in LLVM's flags, its lit features and our glossary, such as "amdgpu".
std::string_view backEndOf(Family family);

/// Whether LLVM gives a function's CPU a feature, such as "clusters".
using HasFeature = std::function<bool(std::string_view)>;

/// The first LLVM that propagates cluster dims.
inline constexpr unsigned firstWithClusters = 22;

/// All but `singleLane`, which depends on the function.
trace::Target describe(std::string_view triple, std::string cpu, const HasFeature& has);

} // namespace lanescope::target
