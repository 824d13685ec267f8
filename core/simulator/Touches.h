// Before an op of a checked program accesses memory: tells observers which bytes it reaches, and
// carries doubt between those and its registers.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::simulator {

void checkAccess(Wave& wave, const Op& op, const Traits& traits);

/// The same for a routine's lane, and any number of bytes that are in bounds. `stored` is null for
/// a load. Each byte of `written` says which bits of one are trusted; it may be null.
void checkBytes(Wave& wave, const Op& op, unsigned lane, Address address, std::uint64_t bytes,
                const std::byte* stored, std::byte* written);

/// Makes the active lanes' private memory unwritten between two offsets.
void forgetPrivate(Wave& wave, Mask lanes, std::uint32_t first, std::uint32_t end);

} // namespace lanescope::simulator
