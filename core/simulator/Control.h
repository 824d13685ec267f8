// The ops that move lanes through the program, and tell them where they are.
#pragma once

#include "core/simulator/Program.h"

namespace lanescope::simulator {

const Op* runJump(Wave& wave, const Op& op);
/// A jump back to the start of a loop.
const Op* runRepeat(Wave& wave, const Op& op);
/// To its first target where its operand is 1.
Handler branchHandler();
/// Its number is how many instructions its lanes are about to run.
Handler countHandler();

// The index of these four is that of their Operands.

/// Its number is the callee's.
const Op* runCall(Wave& wave, const Op& op);
/// Its operand is the callee's address.
const Op* runIndirectCall(Wave& wave, const Op& op);
const Op* runReturn(Wave& wave, const Op& op);
const Op* runRoutine(Wave& wave, const Op& op);

/// The lanes end, however deep they are.
const Op* runEnd(Wave& wave, const Op& op);

enum class Arrival : std::uint8_t {
  /// Others may arrive by another instruction.
  Anywhere,
  /// All threads must arrive by this one, unless it names how many.
  Together,
  /// The same, and any lane arrives for its whole wave.
  ForWholeWave
};

/// Its operands are the barrier, how many threads it expects or 0 for all, and a vote. Its number
/// is an Arrival.
const Op* runArrive(Wave& wave, const Op& op);
/// Its operand is the barrier.
const Op* runAwait(Wave& wave, const Op& op);
/// Only tells observers. Its index is the Event's kind, and its number whether that is for all.
const Op* runEvent(Wave& wave, const Op& op);

/// Of the active lanes whose operand is 1, as 64 bits.
Handler ballotHandler();
/// Its first operand in the lane that its second names, whether that is active or not.
const Op* runReadLane(Wave& wave, const Op& op);

/// Between these two, the lanes that are not active run too.
const Op* runWholeWave(Wave& wave, const Op& op);
const Op* runActiveLanes(Wave& wave, const Op& op);

/// Its number is the axis.
Handler threadIdHandler();
/// Its number is an offset in BlockIds.
Handler blockIdHandler();

} // namespace lanescope::simulator
