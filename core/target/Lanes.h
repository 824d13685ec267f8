// What the makers document of calls and memory, where that is more than LLVM's analysis knows.
#pragma once

#include <cstdint>
#include <string_view>

namespace lanescope::target {

/// What a call gives the lanes of a wave.
enum class CallResult : std::uint8_t {
  /// All that is not listed.
  MayDiffer,
  /// A fact of the launch or the machine, such as the block's size. Its operands say which.
  OfTheLaunch,
  /// A function of its operands alone.
  OfItsOperands,
  /// One result for all lanes, whatever goes in, if the mask that is its first operand names all.
  OfItsMask,
  /// The same, with the mask as its last operand.
  OfItsLastMask,
  /// One lane's value for all, if the mask names all, the lane is one and the warp is not split.
  OfOneLane,
  /// One result for the whole block, whatever goes in.
  OfTheBlock
};

CallResult resultOfCall(std::string_view callee);

/// AMDGPU and NVPTX number these two alike. The first is flat or generic memory. The second, where
/// each lane has its own, is private memory to AMD and local memory to NVIDIA.
inline constexpr unsigned flatAddressSpace = 0;
inline constexpr unsigned privateAddressSpace = 5;
/// Likewise. Shared memory is LDS, or local memory, to AMD.
inline constexpr unsigned globalAddressSpace = 1;
inline constexpr unsigned sharedAddressSpace = 3;

} // namespace lanescope::target
