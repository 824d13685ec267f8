// One core's share of a launch. It runs a cluster of blocks to its end and then takes the next, so
// memory does not grow with the grid. Only while all its waves wait does it take more at once.
#pragma once

#include "core/simulator/Observer.h"
#include "core/simulator/Segment.h"
#include "core/simulator/Stall.h"
#include "core/simulator/Wave.h"

#include <list>
#include <unordered_map>

namespace lanescope::simulator {

class Grid;
struct Cluster;

/// What the vendor's runtime would hear of a launch.
enum class Trouble : std::uint8_t { None, IllegalAddress, Assertion, Trap, Deadlock, NotModelled };

/// Where a block is, along x, y and z.
struct BlockIds {
  launch::Dims inGrid{};
  launch::Dims inCluster{};
  launch::Dims ofCluster{};
  std::uint32_t rankInCluster = 0;
};

struct Block {
  Block(Cluster& cluster, unsigned serial) : cluster(cluster), serial(serial) {}

  Barrier& barrier(std::size_t number);
  void loseWave();

  Cluster& cluster;
  /// Among all blocks that its worker has made.
  const unsigned serial;
  BlockIds ids;
  Rows shared;
  /// The bits of it that are trusted.
  Rows written;
  /// Why bytes of shared or private memory are doubtful, where that is not for lack of a store.
  std::unordered_map<std::uint64_t, Doubt> causes;
  std::array<Barrier, clusterBarrier> barriers;
  std::deque<Wave> waves;
  unsigned liveWaves = 0;
};

/// A launch without clusters has one block in each.
struct Cluster {
  std::deque<Block> blocks;
  std::uint64_t rank = 0;
  Barrier barrier;
  unsigned liveWaves = 0;
};

/// The variable or buffer that an op last accessed, which most often it does again.
struct Span {
  Address start = 0;
  /// One more than the last offset at which the op's access fits.
  std::uint64_t limit = 0;
  /// Null for shared memory, which each block has elsewhere.
  std::byte* bytes = nullptr;
  /// As in Region.
  std::byte* written = nullptr;
};

class Worker {
public:
  explicit Worker(Grid& grid);

  /// False if all its waves wait for something that only another launch, or the host, can do.
  bool run();

  Grid& grid() const { return grid_; }
  const Program& program() const;
  const launch::Shape& shape() const;
  std::byte* constants() const;
  Memory& memory() const;

  /// Whether it will never end, unless the host or another launch changes memory.
  bool isStuck() const { return stall_.isProved(); }
  /// Ends the launch, with a finding for each lane that has not ended.
  void reportDeadlock();

  void forEachLiveWave(const auto& visit) {
    for (Cluster& cluster : resident_)
      for (Block& block : cluster.blocks)
        for (Wave& wave : block.waves)
          if (wave.live != 0)
            visit(wave);
  }

  launch::Sighting sight(const Wave& wave, const Op& op, unsigned lane) const;
  /// The sentence goes on from the lane's name. Only the first of a kind at an op is asked for it,
  /// and is returned; a repeat gives null.
  launch::Finding* report(const Wave& wave, const Op& op, unsigned lane, launch::FindingKind kind,
                          const std::function<std::string()>& sentence);
  /// Ends the launch at once.
  [[noreturn]] void fail(const Wave& wave, const Op& op, Trouble trouble,
                         const std::string& sentence);
  /// The same, where nothing is wrong and nobody wants more of it.
  [[noreturn]] void abandon();

  struct Found {
    std::uint64_t cluster = 0;
    launch::Finding finding;
  };
  using Findings = std::map<std::pair<const Op*, launch::FindingKind>, Found>;
  const Findings& findings() const { return findings_; }

  launch::Counts counts;
  /// By site. Empty unless the program is profiled.
  std::vector<launch::Observed> observed;
  /// By the index of each op that accesses memory.
  std::vector<Span> spans;
  std::vector<std::unique_ptr<Observer>> observers;

private:
  bool admit();
  bool takeTurns();
  bool isDeadlocked();
  launch::CallStack stackOf(const Frame* frame, const Op& op) const;

  Grid& grid_;
  std::list<Cluster> resident_;
  std::list<Cluster> spare_;
  Findings findings_;
  Stall stall_;
  unsigned blocksMade_ = 0;
  unsigned wavesMade_ = 0;
};

inline Barrier& Block::barrier(std::size_t number) {
  return number == clusterBarrier ? cluster.barrier : barriers[number];
}

} // namespace lanescope::simulator
