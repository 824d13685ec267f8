// Which observers a launch gets.
#pragma once

#include "core/simulator/Grid.h"

namespace lanescope::observers {

/// As many as the program's scrutiny calls for. `replay` may be null.
void equip(simulator::Worker& worker, const launch::Replay* replay);

} // namespace lanescope::observers
