// Counts requests to global memory, their sectors, and bank conflicts in shared memory.
#pragma once

#include "core/simulator/Observer.h"

namespace lanescope::simulator {

class TrafficCounter : public Observer {
public:
  explicit TrafficCounter(launch::MemoryCounts& counts);

  void see(const Wave& wave, const Op& op, const Access& access) override;

private:
  launch::MemoryCounts& counts_;
  void (*count_)(const Wave&, const Access&, launch::MemoryCounts&);
};

} // namespace lanescope::simulator
