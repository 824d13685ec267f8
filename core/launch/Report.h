// What the simulator tells Lanescope while a program runs.
#pragma once

#include "core/launch/Buffer.h"
#include "core/launch/Capture.h"
#include "core/launch/Finding.h"
#include "core/launch/Form.h"
#include "core/launch/WaveLog.h"

namespace lanescope::launch {

inline constexpr unsigned sectorBytes = 32;
inline constexpr unsigned bankCount = 32;
inline constexpr unsigned bankBytes = 4;

/// A request is one wave's access to global memory, and its sectors are the pieces of 32 bytes that
/// it touches.
struct Traffic {
  std::uint64_t requests = 0;
  std::uint64_t sectors = 0;
};

struct MemoryCounts {
  MemoryCounts& operator+=(const MemoryCounts& other);

  Traffic loads;
  Traffic stores;
  std::uint64_t sharedAccesses = 0;
  std::uint64_t bankConflicts = 0;
};

struct Counts {
  Counts& operator+=(const Counts& other);

  std::uint64_t waveInstructions = 0;
  std::uint64_t laneInstructions = 0;
  /// Unset without checks.
  std::optional<MemoryCounts> memory;
};

/// Of one instruction, over a launch.
struct Observed {
  std::uint32_t position = 0;
  Counts counts;
  /// Whether lanes that ran it together ever got different results, or went different ways.
  bool differed = false;
};

/// Lists the instructions that ran.
struct FunctionProfile {
  std::string function;
  std::vector<Observed> instructions;
};

struct Launched {
  std::string kernel;
  Shape shape;
  Counts counts;
  unsigned waveSize = 0;
  std::vector<FunctionProfile> profile;
  /// Whether it is known that no cluster has read what another wrote.
  bool clustersAreIndependent = false;
  /// Where a capture was wanted and there is none.
  std::string whyNotCaptured;
};

/// Of a launch that takes a while.
struct Progress {
  std::string kernel;
  std::uint64_t blocksDone = 0;
  std::uint64_t blocks = 0;
  CallStack stack;
};

/// Why a kernel or the program did not go on.
struct Failure {
  std::string text;
  CallStack stack;
  /// The launch that the user asked for does not fit the kernel.
  bool wrongUsage = false;
  bool isNotModelled = false;
};

struct Dump {
  /// From 0.
  std::uint32_t argument = 0;
  Buffer contents;
};

/// The last store to a byte.
struct LastStore {
  /// Its address is that of the whole value.
  Sighting at;
  Type type;
};

/// One piece of news. Most fields are empty.
struct Record {
  std::optional<Launched> launched;
  // These five are of that launch.
  std::optional<Capture> capture;
  std::optional<Aftermath> aftermath;
  std::optional<WaveLog> log;
  std::optional<LastStore> lastStore;
  std::vector<Finding> findings;

  std::optional<Progress> progress;
  std::optional<Failure> failure;
  std::optional<Dump> dump;
  std::optional<Form> form;
  std::string note;
};

} // namespace lanescope::launch
