// Proves that lanes will loop for ever: all that they can see is just as it was some rounds before.
// A loop that counts its attempts is never proved so.
#pragma once

#include <cstdint>
#include <vector>

namespace lanescope::simulator {

class Worker;

class Stall {
public:
  /// After each round of turns. It looks only now and then, but in each round that `waits`.
  void watch(Worker& worker, bool waits);
  /// Unless the host or another launch changes memory.
  bool isProved() const { return proved_; }

private:
  std::vector<std::uint64_t> ofLanes_;
  std::vector<std::uint64_t> ofAll_;
  std::uint64_t nextLook_ = 1 << 22;
  bool proved_ = false;
};

} // namespace lanescope::simulator
