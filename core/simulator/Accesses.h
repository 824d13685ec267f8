// The ops that access memory. The first operand is the pointer. The op's number is added to it,
// and has the window of its address space in its high half; see addressOf(). The op's index is that
// of its Span.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::simulator {

/// Of 1, 2, 4 or 8 bytes.
Handler loadHandler(bool widePointer, unsigned bytes);
/// Its second operand is the value.
Handler storeHandler(bool widePointer, unsigned bytes);

/// These have no pointer: their number is an offset in the frame's private memory that is known to
/// be in bounds and, for more than 4 bytes, a multiple of 4. Fewer lie within one word.
Handler frameLoadHandler(unsigned bytes);
Handler frameStoreHandler(unsigned bytes);
/// Its number is added to the start of the frame's private memory.
Handler frameAddressHandler(bool widePointer);

/// Its second operand is the value, and its third is a Combiner's number.
const Op* runAtomic(Wave& wave, const Op& op);
/// Its second operand is expected, and its third is stored. Its first target is how many bytes.
const Op* runCompareExchange(Wave& wave, const Op& op);
/// Its second operand is what was read; see Wave::poll().
const Op* runPoll(Wave& wave, const Op& op);
/// Tells observers of an access. Its targets are the Access::Kind and the bytes.
Handler announceHandler(bool widePointer);

/// Of an op that has a pointer, for all lanes.
void addressesOf(const Wave& wave, const Op& op, launch::Cells& addresses);
/// The active lanes whose address is in the span. It gives all active lanes their offsets from
/// `start`.
Mask lanesWithin(const Wave& wave, const launch::Cells& addresses, const Span& span, Address start,
                 launch::Cells& offsets);

} // namespace lanescope::simulator
