// What the simulator tells Lanescope while a program runs.
#pragma once

#include "core/launch/Buffer.h"
#include "core/launch/Shape.h"

#include <vector>

namespace lanescope::launch {

/// An instruction of the module that ran.
struct Place {
  std::string function;
  /// Among the function's instructions.
  std::uint32_t position = 0;
  /// Of the source; 0 if it is not known.
  std::uint32_t line = 0;
  /// With `%`; empty if it has no result.
  std::string value;
  std::string instruction;
};
/// An instruction, and then the calls that led to it.
using CallStack = std::vector<Place>;

enum class FindingKind : std::uint8_t { OutOfBounds, Deadlock, BrokenPromise };
std::string_view nameOf(FindingKind kind);

/// A fault of the program. Of repeats, it describes the first.
struct Finding {
  FindingKind kind = FindingKind::OutOfBounds;
  CallStack stack;
  Dims block{};
  Dims thread{};
  std::uint64_t count = 0;
  std::string text;
};

/// A request is one wave's access to global memory, and its sectors are the pieces of 32 bytes that
/// it touches.
struct Traffic {
  std::uint64_t requests = 0;
  std::uint64_t sectors = 0;
};

struct MemoryCounts {
  Traffic loads;
  Traffic stores;
  std::uint64_t bankConflicts = 0;
};

struct Counts {
  Counts& operator+=(const Counts& other);

  std::uint64_t waveInstructions = 0;
  std::uint64_t laneInstructions = 0;
  /// Unset without checks.
  std::optional<MemoryCounts> memory;
};

struct Launched {
  std::string kernel;
  Shape shape;
  Counts counts;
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
};

struct Dump {
  /// From 0.
  std::uint32_t argument = 0;
  Buffer contents;
};

/// One piece of news. Most fields are empty.
struct Record {
  std::optional<Launched> launched;
  std::vector<Finding> findings;
  std::optional<Progress> progress;
  std::optional<Failure> failure;
  std::optional<Dump> dump;
  std::string note;
};

/// Such as "in f, line 7: %x = load i32, ptr %p".
std::string describe(const CallStack& stack);
/// Its kind, sentence and lane.
std::string describe(const Finding& finding);

} // namespace lanescope::launch
