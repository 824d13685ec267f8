// A number for an instruction together with the calls that led to it, which is small enough to keep
// for each word of memory.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::observers {

using namespace simulator;

using Trail = std::uint32_t;

class Trails {
public:
  static constexpr unsigned bits = 18;

  /// Once all numbers are given out, the rest share 0, whose stack is empty.
  Trail of(const Wave& wave, const Op& op);
  launch::CallStack stackOf(const Program& program, Trail trail) const;

private:
  std::vector<Trail> inKernel_;
  std::unordered_map<std::uint64_t, Trail> byDigest_;
  std::vector<std::vector<Site>> sites_{1};
};

} // namespace lanescope::observers
