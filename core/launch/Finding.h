// A fault of a program, and where it was seen.
#pragma once

#include "core/launch/Shape.h"

#include <span>
#include <string_view>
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

/// Without the innermost calls if they are of helpers, which have no lines.
std::span<const Place> ownCode(const CallStack& stack);

/// One lane at one moment.
struct Sighting {
  /// The first of ownCode(); an empty one if there is none.
  Place place() const { return stack.empty() ? Place() : ownCode(stack).front(); }

  CallStack stack;
  Dims block{};
  Dims thread{};
  /// The moment is the first at that place once the lane's wave had entered so many basic blocks.
  std::uint32_t clock = 0;
  /// Of the byte that it is about; otherwise 0.
  std::uint64_t address = 0;
};

/// Saved traces hold these numbers.
enum class FindingKind : std::uint8_t {
  OutOfBounds,
  Deadlock,
  BrokenPromise,
  Misaligned,
  Race,
  Uninitialised,
  AbsentLane,
  BarrierDivergence,
  NotUniform
};

std::string_view nameOf(FindingKind kind);
/// What goes wrong on a GPU, and the usual cure, for someone who is new to them.
std::string_view lessonOf(FindingKind kind);

/// Of repeats, it describes the first.
struct Finding {
  FindingKind kind = FindingKind::OutOfBounds;
  /// For a launch that was refused, its place has only the kernel's name.
  Sighting at;
  /// The other access of a race, the other barrier, or where a bad value came from.
  std::optional<Sighting> other;
  std::uint64_t count = 0;
  /// It goes on from the lane's name, unless the launch was refused.
  std::string text;
  /// Among the run's launches, from 0. Unset for one that was refused.
  std::optional<std::uint32_t> launch;
};

/// Such as "thread 3,0,0 of block 1,0,0".
std::string nameOfLane(const Dims& thread, const Dims& block);
/// Such as "in f, line 7: %x = load i32, ptr %p".
std::string describe(const CallStack& whole);
/// Its sentence, with the lane.
std::string sentenceOf(const Finding& finding);
/// Its kind, sentence and count.
std::string describe(const Finding& finding);
/// What its other sighting is, such as "the other access".
std::string_view nameOfOther(FindingKind kind);

} // namespace lanescope::launch
