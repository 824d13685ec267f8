// Which lanes of which slots are live between blocks: those that some path has written, and some
// path goes on to read. Each slot is followed by itself, so the work is the size of its range.
#pragma once

#include "core/engine/machine/Accesses.h"

namespace lanescope::engine {

struct LiveRanges {
  using Set = std::vector<std::pair<RegisterFiles::Slot, Lanes>>;

  explicit LiveRanges(Accesses& accesses);

  // By block.
  std::vector<Set> in;
  std::vector<Set> out;
};

} // namespace lanescope::engine
