#include "core/observers/Order.h"

#include "core/simulator/Grid.h"

namespace lanescope::observers {
namespace {

constexpr std::size_t signalCount = 1021;

unsigned homeOfCluster(const Wave& wave) {
  return wave.block.cluster.blocks.front().serial;
}

void raise(Epoch& known, Epoch other) {
  known = std::max(known, other);
}

} // namespace

Order::Order(const Worker& worker)
    : worker_(worker),
      wavesInBlock_((launch::volumeOf(worker.shape().block) - 1) / worker.program().waveSize + 1),
      wavesInCluster_(wavesInBlock_ * worker.grid().facts().blocksInCluster) {}

void Order::hear(const Wave& wave, Event event) {
  if (event.kind == Event::Kind::Start) {
    waves_.resize(std::max<std::size_t>(waves_.size(), wave.serial + 1));
    blocks_.resize(std::max<std::size_t>(blocks_.size(), wave.block.serial + 1));
    const std::uint32_t cluster = wave.block.cluster.rank * wavesInCluster_;
    const std::uint32_t block = cluster + wave.block.ids.rankInCluster * wavesInBlock_;
    waves_[wave.serial] = {
        .wave = block + wave.rank, .block = block, .cluster = cluster, .start = now()};
    if (wave.rank == 0)
      blocks_[wave.block.serial] = {};
    return;
  }
  Knowledge& own = waves_[wave.serial];
  Gathering& cluster = blocks_[homeOfCluster(wave)];
  Gathering& gathering = event.barrier == clusterBarrier ? cluster : blocks_[wave.block.serial];
  own.epoch = 0;
  switch (event.kind) {
  case Event::Kind::Arrive:
    raise(gathering.acquired, own.acquired);
    raise(gathering.ofCluster, own.ofCluster);
    break;
  case Event::Kind::Pass: {
    // No wave has gone on from this opening before the first passes.
    auto& [opening, time] = gathering.opened[event.barrier];
    if (const std::uint64_t openings = wave.block.barrier(event.barrier).openings;
        opening != openings)
      std::tie(opening, time) = std::pair(openings, now());
    raise(own.ofBlock, time);
    raise(own.ofCluster, event.barrier == clusterBarrier ? time : gathering.ofCluster);
    raise(own.acquired, gathering.acquired);
    own.hasFenced = false;
    break;
  }
  case Event::Kind::Meet:
    for (const unsigned lane : LanesOf(event.lanes))
      own.met[lane] = now();
    break;
  case Event::Kind::Fence:
    cluster.fenced = now();
    cluster.hasFencedForAll |= event.isForAll;
    own.hasFenced = true;
    break;
  default:
    break;
  }
}

const Order::Knowledge& Order::knowledgeOf(const Wave& wave) {
  Knowledge& own = waves_[wave.serial];
  if (own.epoch == 0) {
    own.epoch = now();
    epochs_.push_back({own.wave, wave.clock});
  }
  return own;
}

bool Order::hasFenced(const Wave& wave) const {
  return waves_[wave.serial].hasFenced || blocks_[homeOfCluster(wave)].hasFencedForAll;
}

void Order::synchronise(const Wave& wave, const Touch& touch) {

  Knowledge& own = waves_[wave.serial];
  const Epoch fenced = blocks_[homeOfCluster(wave)].fenced;
  const bool releases = touch.flow != Flow::Load && (fenced != 0 || touch.manner.releases);
  if (releases) {
    knowledgeOf(wave);
    signals_.resize(signalCount);
    Released& released = released_[own.cluster / wavesInCluster_];
    raise(released.plain, touch.manner.releases ? now() : fenced);
    raise(released.atomic, now());
  }
  for (const unsigned lane : LanesOf(signals_.empty() ? 0 : touch.lanes)) {
    Epoch& signal = signals_[(touch.start + touch.offsets[lane]) / 4 % signalCount];
    raise(signal, releases ? now() : 0);
    raise(own.acquired, touch.flow != Flow::Store ? signal : 0);
  }
  own.epoch = releases ? 0 : own.epoch;
}

bool Order::isReleased(Epoch epoch, bool wasAtomic) const {
  const auto found = released_.find(epochs_[epoch].wave / wavesInCluster_);
  return found != released_.end() &&
         epoch < (wasAtomic ? found->second.atomic : found->second.plain);
}

launch::Sighting Order::sightingOf(Epoch epoch, unsigned lane) const {
  const auto [wave, clock] = epochs_[epoch];
  const LaunchFacts& facts = worker_.grid().facts();
  launch::Sighting seen{.block = launch::placeOf(wave / wavesInCluster_, facts.clusters),
                        .thread = launch::placeOf(
                            wave % wavesInBlock_ * worker_.program().waveSize + lane, facts.block),
                        .clock = clock};
  const launch::Dims inCluster =
      launch::placeOf(wave % wavesInCluster_ / wavesInBlock_, facts.cluster);
  for (const int axis : {0, 1, 2})
    seen.block[axis] = seen.block[axis] * facts.cluster[axis] + inCluster[axis];
  return seen;
}

void Order::forget() {
  epochs_.resize(1);
  for (Knowledge& each : waves_)
    each = {.wave = each.wave,
            .block = each.block,
            .cluster = each.cluster,
            .hasFenced = each.hasFenced};
  for (Gathering& each : blocks_)
    each = {.fenced = each.fenced != 0 ? 1U : 0U, .hasFencedForAll = each.hasFencedForAll};
  released_.clear();
  signals_.clear();
}

} // namespace lanescope::observers
