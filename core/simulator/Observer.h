// Watches the machine, for one check or one counter. A program that is not observed has no ops that
// tell observers, so they cost it nothing.
#pragma once

#include "core/simulator/Program.h"

namespace lanescope::simulator {

/// One instruction's access to memory, by all active lanes.
struct Access {
  enum class Kind : std::uint8_t { Load, Store, Atomic };

  Kind kind = Kind::Load;
  /// For each lane.
  std::uint32_t bytes = 0;
  /// Generic ones. Only those of active lanes mean something.
  alignas(64) std::array<Address, widestWave> addresses;
};

class Observer {
public:
  virtual ~Observer() = default;

  /// Before it happens.
  virtual void see(const Wave& wave, const Op& op, const Access& access) = 0;
};

} // namespace lanescope::simulator
