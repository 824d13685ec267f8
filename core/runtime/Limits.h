// What the simulated device says of itself, and which launches it takes.
#pragma once

#include "core/engine/decoder/DeviceModule.h"

namespace lanescope::runtime {

/// CUDA and HIP number these alike.
// NOLINTNEXTLINE(performance-enum-size): C code takes it as an int
enum class Error : int {
  None = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  InvalidConfiguration = 9,
  InvalidPitch = 12,
  InvalidSymbol = 13,
  InvalidDirection = 21,
  InvalidFunction = 98,
  InvalidDevice = 101,
  InvalidHandle = 400,
  IllegalState = 401,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchTimeout = 702,
  PeerAccessNotEnabled = 705,
  Assertion = 710,
  AlreadyRegistered = 712,
  NotRegistered = 713,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  NotSupported = 801,
  CaptureUnsupported = 900,
  InvalidClusterSize = 912
};

/// The runtime's own way to return an error from deep inside a call.
struct Refusal {
  Error error = Error::InvalidValue;
  /// For the user, since programs often do not look at errors. May be empty.
  std::string reason;
  /// It is of a launch that the kernel was compiled not to have.
  bool breaksPromise = false;
};

/// What a program may set for each kernel.
struct KernelSettings {
  std::optional<std::uint64_t> mostDynamicShared;
  bool allowsLargeClusters = false;
};

/// What a runtime does not check. Such as "with 8 blocks, and promises at most 4"; or nothing.
std::string brokenSizes(const simulator::Program& kernel, const launch::Shape& shape);

struct Limits {
  /// Few, since programs size their grids by it.
  static constexpr unsigned multiprocessors = 16;
  static constexpr unsigned threadsInBlock = 1024;
  /// Registers are not modelled. A kernel is said to have so many that they limit nothing.
  static constexpr unsigned registersInThread = 32;

  explicit Limits(const engine::Gpu& gpu);

  /// On one multiprocessor.
  unsigned residentBlocks(const simulator::Program& kernel, std::uint64_t threads,
                          std::uint64_t dynamicShared) const;
  /// What a launch may add to the kernel's own shared memory.
  std::uint64_t roomInShared(const simulator::Program& kernel, KernelSettings settings) const;
  /// The shape with the kernel's own cluster. Throws a Refusal.
  launch::Shape admit(const simulator::Program& kernel, KernelSettings settings,
                      launch::Shape shape, bool cooperative) const;

  engine::Gpu gpu;
  bool isAmd;
  unsigned major = 0;
  unsigned minor = 0;
  bool hasClusters = false;
  launch::Dims block{threadsInBlock, threadsInBlock, 64};
  launch::Dims grid{0x7fffffff, 0xffff, 0xffff};
  std::uint64_t sharedInBlock = 48 << 10;
  /// For a kernel that asks.
  std::uint64_t mostSharedInBlock = 0;
  std::uint64_t sharedInMultiprocessor = 0;
  unsigned threadsInMultiprocessor = 2048;
  unsigned blocksInMultiprocessor = 32;
};

} // namespace lanescope::runtime
