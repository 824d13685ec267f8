// Watches the machine, for one check or one counter. A program that is not checked tells observers
// of no access, so they cost it nothing.
#pragma once

#include "core/simulator/Program.h"

namespace lanescope::simulator {

struct Block;
struct Outcome;

/// One instruction's access to memory, by all active lanes.
struct Access {
  enum class Kind : std::uint8_t { Load, Store, Atomic };

  Kind kind = Kind::Load;
  /// For each lane.
  std::uint32_t bytes = 0;
  Manner manner;
  /// Generic ones. Only those of active lanes mean something.
  alignas(64) launch::Cells addresses;
};

/// A part of an access that is in bounds: of lanes that all reach one buffer, one block's shared
/// memory, or their private memory.
struct Touch {
  bool isPrivate() const { return !memory; }
  /// What the lane is about to store.
  const std::byte* valueOf(unsigned lane) const { return values + lane * valueStride; }

  /// Load, Store, Atomic or CompareExchange.
  Flow flow = Flow::Load;
  Manner manner;
  /// For each lane; at most 8.
  unsigned bytes = 0;
  Mask lanes = 0;
  /// Of the buffer or the window, and its bytes.
  Address start = 0;
  const std::byte* memory = nullptr;
  /// As in Region; null if all is.
  std::byte* written = nullptr;
  /// Null unless it is shared memory.
  Block* block = nullptr;
  /// For a CompareExchange, what is expected.
  const std::byte* values = nullptr;
  std::size_t valueStride = 0;
  /// From the start.
  alignas(64) launch::Cells offsets;
};

/// What the active lanes do, other than compute.
struct Event {
  enum class Kind : std::uint8_t {
    /// The wave begins, in a new block. The first wave of a cluster's first block is the first.
    Start,
    /// At a barrier, before that is counted.
    Arrive,
    Pass,
    /// They have waited for one another, as in __syncwarp().
    Meet,
    /// One that releases.
    Fence,
    /// They have ended, before that is counted.
    End
  };

  Kind kind = Kind::Start;
  Mask lanes = 0;
  unsigned barrier = 0;
  /// Of an arrival, whether the whole block must arrive by the same instruction. Of a fence,
  /// whether it reaches other blocks.
  bool isForAll = false;
};

class Observer {
public:
  virtual ~Observer() = default;

  // These two come before the access happens.
  virtual void see(Wave& /*wave*/, const Op& /*op*/, const Access& /*access*/) {}
  virtual void touch(Wave& /*wave*/, const Op& /*op*/, const Touch& /*touch*/) {}
  virtual void hear(Wave& /*wave*/, const Op& /*op*/, Event /*event*/) {}
  /// Only the wave's watcher is told. The op's number is a Note's; see Probes.h.
  virtual void note(Wave& /*wave*/, const Op& /*op*/) {}
  /// After the launch.
  virtual void conclude(Outcome& /*outcome*/) {}
};

} // namespace lanescope::simulator
