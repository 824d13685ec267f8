// Follows values that nothing wrote, that came from an absent lane, or that are poison: bit by bit,
// through registers and memory, until one decides a branch or an address or is stored as a result.
// Where a rule is not exact, it errs towards trust.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::simulator {

/// Runs ops as long as they lead to another, each with its checks.
void runChecked(Wave& wave, const Op* op);

inline Mask doubtfulLanes(const Wave& wave, Register name) {
  return wave.doubtfulRows(name).lanes[name.place >> wave.rowShift];
}
/// A constant's arises at the op that uses it.
Doubt doubtOf(const Wave& wave, const Op& op, Register name, unsigned lane);
void setDoubt(const Wave& wave, Frame& frame, Register name, unsigned lane, Doubt doubt);
inline void trust(const Wave& wave, Frame& frame, Register name, Mask lanes) {
  frame.doubts.lanes[name.place >> wave.rowShift] &= ~lanes;
}

/// Reports the active lanes in which the register is doubtful. `use` is such as "branches on".
void demandTrust(Wave& wave, const Op& op, Register name, const char* use);
void reportDoubt(Wave& wave, const Op& op, unsigned lane, Doubt doubt, const char* use);

} // namespace lanescope::simulator
