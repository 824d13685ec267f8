// One core's share of a launch. It runs a cluster of blocks to its end and then takes the next, so
// memory does not grow with the grid. Only while all its waves wait does it take more at once.
#pragma once

#include "core/simulator/Observer.h"
#include "core/simulator/Segment.h"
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
  explicit Block(Cluster& cluster) : cluster(cluster) {}

  Barrier& barrier(std::size_t number);
  void loseWave();

  Cluster& cluster;
  BlockIds ids;
  Rows shared;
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

  /// The sentence goes on from the lane's name. Only the first at an op is asked for it.
  void report(const Wave& wave, const Op& op, unsigned lane, launch::FindingKind kind,
              const std::function<std::string()>& sentence);
  /// Ends the launch at once.
  [[noreturn]] void fail(const Wave& wave, const Op& op, Trouble trouble,
                         const std::string& sentence);

  struct Found {
    std::uint64_t cluster = 0;
    launch::Finding finding;
  };
  const std::unordered_map<const Op*, Found>& findings() const { return findings_; }

  launch::Counts counts;
  /// By the index of each op that accesses memory.
  std::vector<Span> spans;
  std::vector<std::unique_ptr<Observer>> observers;

private:
  bool admit();
  bool takeTurns();
  bool isDeadlocked() const;
  void reportDeadlock();
  launch::CallStack stackOf(const Frame* frame, const Op& op) const;

  Grid& grid_;
  std::list<Cluster> resident_;
  std::list<Cluster> spare_;
  std::unordered_map<const Op*, Found> findings_;
};

inline Barrier& Block::barrier(std::size_t number) {
  return number == clusterBarrier ? cluster.barrier : barriers[number];
}

} // namespace lanescope::simulator
