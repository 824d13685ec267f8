// Which accesses are ordered before which.
//
// The machine does one thing at a time, so time is a count. What a wave does between two of its
// synchronisations is an epoch, and epochs are numbered as they begin. A barrier, a meeting, or a
// release that is acquired orders all epochs that began before it. That is less exact than a vector
// clock, and only ever sees more order than there is.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::observers {

using namespace simulator;

/// 0 is before all.
using Epoch = std::uint32_t;

class Order {
public:
  /// Of one wave.
  struct Knowledge {
    /// Its rank in the grid, and those of the first waves of its block and its cluster.
    std::uint32_t wave = 0;
    std::uint32_t block = 0;
    std::uint32_t cluster = 0;
    /// 0 until its next access.
    Epoch epoch = 0;
    // Epochs before these are ordered before it: those of its block, of its cluster, and those that
    // others have released.
    Epoch ofBlock = 0;
    Epoch ofCluster = 0;
    Epoch acquired = 0;
    /// When its cluster began.
    Epoch start = 0;
    /// When each lane last met others.
    std::array<Epoch, widestWave> met{};
    bool hasFenced = false;
  };

  explicit Order(const Worker& worker);

  void hear(const Wave& wave, Event event);
  /// For an access that is about to be stamped with its epoch.
  const Knowledge& knowledgeOf(const Wave& wave);
  /// Of an atomic or volatile access.
  void synchronise(const Wave& wave, const Touch& touch);
  /// Whether a volatile store is a signal, which follows a fence.
  bool hasFenced(const Wave& wave) const;

  /// Whether an access in that epoch and lane is ordered before what `lane` does now.
  bool precedes(Epoch epoch, unsigned itsLane, bool wasAtomic, const Knowledge& now,
                unsigned lane) const {
    const std::uint32_t wave = epochs_[epoch].wave;
    return epoch == 0 ||
           (wave == now.wave &&
            (itsLane == lane || epoch < std::min(now.met[lane], now.met[itsLane]))) ||
           (epoch < now.ofBlock && wave - now.block < wavesInBlock_) ||
           (epoch < now.ofCluster && wave - now.cluster < wavesInCluster_) ||
           (epoch < now.acquired && isReleased(epoch, wasAtomic));
  }

  /// Without its stack.
  launch::Sighting sightingOf(Epoch epoch, unsigned lane) const;
  bool isOfWave(Epoch epoch, const Knowledge& now) const { return epochs_[epoch].wave == now.wave; }
  Epoch now() const { return epochs_.size(); }
  /// Numbers epochs from 1 again. Whoever has kept one must drop it.
  void forget();

private:
  struct Origin {
    std::uint32_t wave = 0;
    std::uint32_t clock = 0;
  };

  /// What waves leave for one another at barriers.
  struct Gathering {
    std::array<std::pair<std::uint64_t, Epoch>, barrierCount> opened{};
    Epoch ofCluster = 0;
    Epoch acquired = 0;
    // These two are kept in a cluster's first block.
    Epoch fenced = 0;
    bool hasFencedForAll = false;
  };

  /// Of a cluster: its plain and its atomic accesses before these are released.
  struct Released {
    Epoch plain = 0;
    Epoch atomic = 0;
  };

  bool isReleased(Epoch epoch, bool wasAtomic) const;

  const Worker& worker_;
  std::uint32_t wavesInBlock_;
  std::uint32_t wavesInCluster_;
  std::vector<Origin> epochs_{1};
  std::vector<Knowledge> waves_;
  std::vector<Gathering> blocks_;
  std::unordered_map<std::uint32_t, Released> released_;
  /// By a hash of the address, when it was last released through.
  std::vector<Epoch> signals_;
};

} // namespace lanescope::observers
