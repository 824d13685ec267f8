// Counts requests to global memory, their sectors, and bank conflicts in shared memory.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::observers {

using namespace simulator;

/// Of that one access. An atomic counts as a store.
launch::MemoryCounts trafficOf(const Wave& wave, const Access& access);

class TrafficCounter : public Observer {
public:
  explicit TrafficCounter(Worker& worker) : counts_(worker.counts.memory.emplace()) {}

  void see(Wave& wave, const Op& op, const Access& access) override;

private:
  launch::MemoryCounts& counts_;
};

} // namespace lanescope::observers
