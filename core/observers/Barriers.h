// Finds lanes of one block that wait at different barriers or, in OpenCL, skip one.
#pragma once

#include "core/observers/Trails.h"

namespace lanescope::observers {

class BarrierCheck : public Observer {
public:
  void hear(Wave& wave, const Op& op, Event event) override;
  void conclude(Outcome& outcome) override;

private:
  /// The first at a barrier since it last opened.
  struct Arrival {
    std::uint64_t opening = ~std::uint64_t{0};
    Trail trail = 0;
    launch::Dims thread{};
    std::uint32_t clock = 0;
  };

  struct BlockState {
    std::array<Arrival, clusterBarrier> first;
    /// One that has ended.
    std::optional<launch::Dims> lost;
  };

  launch::Sighting sightingOf(const Wave& wave, const Arrival& arrival) const;
  void reportSkip(const Wave& wave, const Arrival& waiting, const launch::Dims& lost);

  Trails trails_;
  std::vector<BlockState> blocks_;
  std::map<std::pair<Trail, Trail>, launch::Finding> findings_;
};

} // namespace lanescope::observers
