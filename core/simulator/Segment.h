// The memory in which a launch hands a kernel its arguments. After them, at the next multiple of 8,
// come the facts of the launch. Their first two parts have the layout that AMDGPU's ABI gives them.
#pragma once

#include "core/simulator/Program.h"

namespace lanescope::simulator {

struct HiddenArguments {
  launch::Dims blocks{};
  std::array<std::uint16_t, 3> blockSize{};
  std::array<std::byte, 46> remaindersAndOffsets{};
  std::uint16_t dimensions = 0;
  std::array<std::byte, 54> buffers{};
  std::uint32_t dynamicShared = 0;
  std::array<std::byte, 132> rest{};
};
static_assert(sizeof(HiddenArguments) == 256 && offsetof(HiddenArguments, dimensions) == 64 &&
              offsetof(HiddenArguments, dynamicShared) == 120);

struct DispatchPacket {
  std::uint16_t header = 0;
  std::uint16_t dimensions = 0;
  std::array<std::uint16_t, 4> blockSize{};
  launch::Dims threads{};
  std::uint32_t privateBytes = 0;
  std::uint32_t sharedBytes = 0;
  Address kernel = 0;
  Address arguments = 0;
  std::array<std::byte, 16> rest{};
};
static_assert(sizeof(DispatchPacket) == 64);

struct LaunchFacts {
  HiddenArguments hidden;
  DispatchPacket packet;
  launch::Dims grid{};
  launch::Dims block{};
  launch::Dims cluster{};
  launch::Dims clusters{};
  std::uint32_t blocksInCluster = 0;
  std::uint32_t hasClusters = 0;
  std::uint32_t dynamicShared = 0;
  std::uint32_t dimensions = 0;
  /// CUDA's cooperative groups find two words there. Null unless the launch is cooperative.
  Address gridBarrier = 0;
  std::array<std::uint32_t, 2> gridBarrierWords{};
};

inline std::uint32_t alignUp(std::uint64_t value, std::uint64_t alignment) {
  return static_cast<std::uint32_t>((value + alignment - 1) / alignment * alignment);
}

inline std::uint32_t factsOffset(const Program& program) {
  return alignUp(program.argumentBytes, alignof(LaunchFacts));
}

} // namespace lanescope::simulator
