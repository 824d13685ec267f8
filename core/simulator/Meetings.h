// What the lanes of a wave compute together. Each brings a mask, a value and, to a shuffle, the
// lane to read. From sm_70 on they wait for the lanes of their masks, which may come by another op
// of the same kind; elsewhere those that are active take part.
#pragma once

#include "core/simulator/Program.h"

namespace lanescope::simulator {

enum class Meeting : std::uint8_t {
  Sync,
  /// Gives 0 for a lane that takes no part.
  Shuffle,
  Ballot,
  /// The lanes that brought the same.
  Match,
  Reduce
};
inline constexpr std::size_t meetingKinds = 5;

/// How an atomic or a reduction makes one value of two. Increment and Decrement wrap at the second.
enum class Combination : std::uint8_t {
  Exchange,
  Add,
  Subtract,
  And,
  Nand,
  Or,
  Xor,
  Max,
  Min,
  UnsignedMax,
  UnsignedMin,
  /// These two give NaN for a NaN.
  Maximum,
  Minimum,
  Increment,
  Decrement,
  SubtractIfLess,
  SubtractToZero
};

struct Combiner {
  std::uint64_t operator()(std::uint64_t old, std::uint64_t operand) const;

  Combination combination = Combination::Exchange;
  Type type;
};

/// Its index is the Meeting and, for Reduce, its number is a Combiner's.
const Op* runMeeting(Wave& wave, const Op& op);
/// For the active lanes.
void finishMeeting(Wave& wave, const Op& op, Mask present);

/// A Combiner as an op's number, and back.
std::uint64_t numberOf(Combiner combiner);
Combiner combinerOf(std::uint64_t number);

} // namespace lanescope::simulator
