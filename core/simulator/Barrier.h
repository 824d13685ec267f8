// A barrier counts waves, and a wave counts once all its living lanes have arrived. Arriving and
// waiting are separate steps.
#pragma once

#include "core/simulator/Program.h"

namespace lanescope::simulator {

/// Those of a block have the numbers below it.
inline constexpr unsigned clusterBarrier = 16;
inline constexpr unsigned barrierCount = clusterBarrier + 1;

struct Barrier {
  void openIfFull(unsigned liveWaves) {
    if (arrived == 0 || arrived < (expected > 0 ? expected : liveWaves))
      return;
    ++openings;
    arrived = 0;
    outcome = votes;
    votes = 0;
  }

  std::uint64_t openings = 0;
  unsigned arrived = 0;
  /// 0 for all that live.
  unsigned expected = 0;
  /// How many lanes have brought a 1, and how many had at its last opening.
  std::uint32_t votes = 0;
  std::uint32_t outcome = 0;
};

/// One wave's part in a barrier.
struct Seat {
  /// While the wave is not yet whole.
  Mask arrived = 0;
  /// The opening that lets it pass.
  std::uint64_t opening = 0;
};

} // namespace lanescope::simulator
