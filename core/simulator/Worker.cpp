#include "core/simulator/Worker.h"

#include "core/simulator/Grid.h"

#include <algorithm>
#include <cstring>

namespace lanescope::simulator {
namespace {

/// Ends Worker::run().
struct Abort {};

/// As many as the largest GPUs hold at once.
constexpr std::uint64_t mostResidentThreads = std::uint64_t{304} * 2048;
constexpr std::uint64_t mostResidentBlocks = std::uint64_t{304} * 32;

} // namespace

void Block::loseWave() {
  --liveWaves;
  for (Barrier& each : barriers)
    each.openIfFull(liveWaves);
  cluster.barrier.openIfFull(--cluster.liveWaves);
}

Worker::Worker(Grid& grid) : grid_(grid) {
  if (program().scrutiny >= Scrutiny::Profile)
    observed.resize(program().sites.size());
}

const Program& Worker::program() const {
  return grid_.program();
}

const launch::Shape& Worker::shape() const {
  return grid_.shape();
}

std::byte* Worker::constants() const {
  return grid_.constants();
}

Memory& Worker::memory() const {
  return grid_.memory();
}

bool Worker::admit() {
  const auto rank = grid_.takeCluster();
  if (!rank)
    return false;
  const LaunchFacts& facts = grid_.facts();
  const std::size_t sharedBytes = program().dynamicShared + shape().sharedBytes;
  if (spare_.empty())
    for (Cluster& made = spare_.emplace_back(); made.blocks.size() < facts.blocksInCluster;) {
      Block& block = made.blocks.emplace_back(made, blocksMade_++);
      block.shared.reserve(sharedBytes);
      block.written.reserve(program().isChecked() ? sharedBytes : 0);
      while (block.waves.size() * program().waveSize < launch::volumeOf(facts.block))
        block.waves.emplace_back(*this, block, block.waves.size(), wavesMade_++);
    }
  resident_.splice(resident_.end(), spare_, spare_.begin());

  Cluster& cluster = resident_.back();
  cluster.rank = *rank;
  cluster.barrier = {};
  for (std::uint32_t inCluster = 0; Block& block : cluster.blocks) {
    BlockIds& ids = block.ids;
    ids = {{},
           launch::placeOf(inCluster, facts.cluster),
           launch::placeOf(*rank, facts.clusters),
           inCluster};
    ++inCluster;
    for (const int axis : {0, 1, 2})
      ids.inGrid[axis] = ids.ofCluster[axis] * facts.cluster[axis] + ids.inCluster[axis];
    std::memset(block.shared.data(), 0, sharedBytes);
    std::memset(block.written.data(), 0, block.written.size());
    if (!block.causes.empty())
      block.causes.clear();
    block.barriers = {};
    block.liveWaves = block.waves.size();
    cluster.liveWaves += block.liveWaves;
    for (Wave& wave : block.waves)
      wave.start();
  }
  return true;
}

bool Worker::takeTurns() {
  bool moved = false;
  forEachLiveWave([&](Wave& wave) { moved = wave.takeTurn() || moved; });
  if (grid_.wantsProgress()) {
    launch::CallStack stack;
    forEachLiveWave([&](const Wave& wave) {
      for (const Group& group : wave.groups())
        if (stack.empty() && group.state == Group::State::Ready)
          stack = stackOf(group.frame, *group.next);
    });
    grid_.tellProgress(std::move(stack));
  }
  for (auto cluster = resident_.begin(); cluster != resident_.end();)
    if (const auto each = cluster++; each->liveWaves == 0) {
      spare_.splice(spare_.begin(), resident_, each);
      grid_.finishCluster();
    }
  return moved;
}

bool Worker::isDeadlocked() {
  bool waits = true;
  forEachLiveWave([&](const Wave& wave) {
    waits = waits && std::ranges::count(wave.groups(), Group::State::Ready, &Group::state) == 0;
  });
  return waits;
}

void Worker::reportDeadlock() {
  forEachLiveWave([&](Wave& wave) {
    // In lock step, lanes that stand behind those that loop are only held up by them.
    const Group* const looping = wave.nextToRun();
    for (const Group& group : wave.groups()) {
      if (group.state == Group::State::Ready && &group != looping)
        continue;
      wave.frame = group.frame;
      for (const unsigned lane : LanesOf(group.lanes))
        report(wave, *group.next, lane, launch::FindingKind::Deadlock, [&] {
          return group.state != Group::State::Ready
                     ? "waits at a barrier for lanes that will never come"
                 : wave.live != group.lanes && !program().lanesTakeTurns
                     ? "loops for ever, while the other lanes of its wave cannot go on until it "
                       "stops"
                     : "loops for ever: nothing that it reads will change";
        });
    }
  });
  grid_.stop(Trouble::Deadlock, {});
}

bool Worker::run() try {
  const std::uint64_t blocks = grid_.facts().blocksInCluster;
  const std::uint64_t room = std::max<std::uint64_t>(
      std::min(mostResidentThreads / launch::volumeOf(shape().block), mostResidentBlocks) / blocks,
      1);
  spans.assign(program().accesses, {}); // The host may have freed memory since the last call.
  while (!grid_.isStopped() && (!resident_.empty() || admit())) {
    const bool moved = takeTurns();
    if (!moved && isDeadlocked()) {
      reportDeadlock();
      break;
    }
    const std::size_t before = resident_.size();
    // Lanes that wait are looked at only once no more can start.
    if (before > 0 && (moved || before >= room || !grid_.hasClustersLeft()))
      stall_.watch(*this, !moved);
    if (before == 0 || (moved && !stall_.isProved()))
      continue;
    while (resident_.size() < std::min(2 * before, room) && admit()) {
    }
    if (resident_.size() == before)
      return grid_.trouble() != Trouble::None;
  }
  return true;
} catch (const Abort&) {
  return true;
}

launch::CallStack Worker::stackOf(const Frame* frame, const Op& op) const {
  constexpr std::size_t deepest = 32;
  launch::CallStack stack{program().placeOf(op.site)};
  for (; frame->call && stack.size() < deepest; frame = frame->caller)
    stack.push_back(program().placeOf(frame->call->site));
  return stack;
}

launch::Sighting Worker::sight(const Wave& wave, const Op& op, unsigned lane) const {
  return {stackOf(wave.frame, op), wave.block.ids.inGrid, wave.threadOf(lane), wave.clock};
}

launch::Finding* Worker::report(const Wave& wave, const Op& op, unsigned lane,
                                launch::FindingKind kind,
                                const std::function<std::string()>& sentence) {
  const auto [found, isNew] = findings_.try_emplace({&op, kind});
  if (isNew)
    found->second = {wave.block.cluster.rank,
                     {.kind = kind, .at = sight(wave, op, lane), .text = sentence()}};
  ++found->second.finding.count;
  return isNew ? &found->second.finding : nullptr;
}

void Worker::abandon() {
  grid_.stop(Trouble::None, {});
  throw Abort();
}

void Worker::fail(const Wave& wave, const Op& op, Trouble trouble, const std::string& sentence) {
  grid_.stop(
      trouble,
      launch::Failure{launch::nameOfLane(wave.threadOf(wave.firstLane()), wave.block.ids.inGrid) +
                          ' ' + sentence,
                      stackOf(wave.frame, op), false, trouble == Trouble::NotModelled});
  throw Abort();
}

} // namespace lanescope::simulator
