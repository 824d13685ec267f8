// How many waves of a function fit at once. For AMDGPU this is our working of LLVM's rule, from the
// capacity of LLVM's own subtarget, and whoever explains with it checks it against LLVM's result.
// For NVIDIA it follows the limits that are documented for each compute capability.
#pragma once

#include "core/trace/Symbol.h"

#include <algorithm>

namespace lanescope::target {

/// The sizes, in lanes, with which a kernel may be launched.
struct GroupSizes {
  unsigned least = 1;
  unsigned most = 0;
  /// Whether an attribute says so.
  bool declared = false;
};
inline constexpr unsigned largestGroup = 1024;

GroupSizes groupSizesOf(const trace::Version& function, const trace::AttributeSet& attributes);

/// What `amdgpu-waves-per-eu` asks for; 0 where it is silent.
struct WaveRange {
  unsigned least = 0;
  unsigned most = 0;
};
WaveRange wavesAskedOf(const trace::AttributeSet& attributes);

// Each gives waves on one SIMD. The target's capacity must be known.
unsigned wavesByVgprs(const trace::Target& target, std::int64_t vgprs);
unsigned wavesBySgprs(const trace::Target& target, std::int64_t sgprs);
/// At the size that is best for it.
unsigned wavesByGroups(const trace::Target& target, GroupSizes sizes, std::int64_t ldsBytes);
/// How many must fit for one work-group to start.
unsigned wavesOfOneGroup(const trace::Target& target, unsigned lanes);

/// The most VGPRs with which so many waves fit.
unsigned vgprsAllowing(const trace::Target& target, unsigned waves);

struct VgprLimit {
  unsigned vgprs = 0;
  unsigned waves = 0;
};
/// Each number of VGPRs above which fewer waves fit, from the lowest. Empty for an unknown
/// capacity.
std::vector<VgprLimit> vgprLimitsOf(const trace::Target& target);

/// The most that a work-group can have, in bytes.
unsigned ldsOfOneGroup(const trace::Target& target);

/// 90 for sm_90 and sm_90a; 0 for a CPU that is not NVIDIA's.
unsigned capabilityOf(std::string_view cpu);

/// What fits on one.
struct Multiprocessor {
  unsigned capability = 0;
  unsigned warps = 0;
  unsigned blocks = 0;
  unsigned sharedKiB = 0;
};
std::optional<Multiprocessor> multiprocessorOf(std::string_view cpu);

/// Warps on one multiprocessor of an NVIDIA GPU, by what limits them.
struct WarpLimits {
  unsigned warps() const { return std::min({byRegisters, byShared, byBlocks, hardware}); }

  unsigned lanes = 0;
  unsigned byRegisters = 0;
  unsigned byShared = 0;
  unsigned byBlocks = 0;
  unsigned hardware = 0;
};

/// Where `lanes` is 0, at the size of block that is best. Nothing for a CPU that is not listed.
std::optional<WarpLimits> warpLimitsOf(std::string_view cpu, std::int64_t registers,
                                       std::int64_t sharedBytes, unsigned lanes);

} // namespace lanescope::target
