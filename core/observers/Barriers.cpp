#include "core/observers/Barriers.h"

#include "core/simulator/Grid.h"

#include <algorithm>

namespace lanescope::observers {

launch::Sighting BarrierCheck::sightingOf(const Wave& wave, const Arrival& arrival) const {
  return {trails_.stackOf(wave.program, arrival.trail), wave.block.ids.inGrid, arrival.thread,
          arrival.clock};
}

void BarrierCheck::reportSkip(const Wave& wave, const Arrival& waiting, const launch::Dims& lost) {
  launch::Finding& finding = findings_[{waiting.trail, waiting.trail}];
  if (finding.count++ == 0)
    finding = {.kind = launch::FindingKind::BarrierDivergence,
               .at = sightingOf(wave, waiting),
               .count = 1,
               .text = "waits at a barrier that thread " + launch::spell(lost) +
                       " ends without reaching"};
}

void BarrierCheck::hear(Wave& wave, const Op& op, Event event) {
  using enum Event::Kind;
  blocks_.resize(std::max<std::size_t>(blocks_.size(), wave.block.serial + 1));
  BlockState& block = blocks_[wave.block.serial];
  if (event.kind == Start && wave.rank == 0)
    block = {};
  const launch::Dims thread = wave.threadOf(std::countr_zero(event.lanes));
  if (event.kind == End && !wave.program.maySkipBarriers) {
    block.lost = thread;
    if (block.first[0].opening == wave.block.barriers[0].openings)
      reportSkip(wave, block.first[0], thread);
  }
  if (event.kind != Arrive || !event.isForAll || event.barrier == clusterBarrier)
    return;
  const Arrival own{wave.block.barriers[event.barrier].openings, trails_.of(wave, op), thread,
                    wave.clock};
  Arrival& first = block.first[event.barrier];
  if (first.opening != own.opening)
    first = own;
  if (block.lost)
    reportSkip(wave, own, *block.lost);
  if (first.trail == own.trail)
    return;
  launch::Finding& finding = findings_[std::minmax(first.trail, own.trail)];
  if (finding.count == 0) {
    launch::Sighting one = sightingOf(wave, first);
    launch::Sighting other = sightingOf(wave, own);
    // The one that stands first in the code is named first.
    if (std::ranges::lexicographical_compare(other.stack.rbegin(), other.stack.rend(),
                                             one.stack.rbegin(), one.stack.rend(), {},
                                             &launch::Place::position, &launch::Place::position))
      std::swap(one, other);
    finding = {.kind = launch::FindingKind::BarrierDivergence,
               .at = one,
               .other = other,
               .text = "waits at this barrier while thread " + launch::spell(other.thread) +
                       " waits at another"};
  }
  finding.count += std::popcount(event.lanes);
}

void BarrierCheck::conclude(Outcome& outcome) {
  for (auto& [trails, finding] : findings_)
    outcome.findings.push_back(std::move(finding));
}

} // namespace lanescope::observers
