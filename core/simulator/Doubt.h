// Why a lane's value cannot be trusted, and where that is kept.
#pragma once

#include "core/launch/WaveLog.h"

namespace lanescope::simulator {

using launch::Mask;
/// An instruction or an argument of the module; see Program::sites.
using Site = std::uint32_t;

struct Doubt {
  enum class Cause : std::uint8_t {
    /// It was frozen, or has been reported. Any bits are right for it, and nothing is found of it.
    Excused,
    Unwritten,
    Undefined,
    AbsentLane,
    // The rest are poison.
    Poison,
    Overflow,
    WideShift,
    DivisionByZero,
    OutOfRange
  };

  /// None for a value that is trusted.
  std::uint64_t bits = 0;
  /// Where it arose.
  Site origin = 0;
  Cause cause = Cause::Excused;
};

/// Of a frame's registers, or of the constants. Nearly all values are trusted, which then takes one
/// test of a mask to see.
struct DoubtfulRows {
  /// For each row of 4 bytes a lane.
  std::vector<Mask> lanes;
  /// For each lane of each row, once any is doubtful.
  std::vector<Doubt> details;
};

} // namespace lanescope::simulator
