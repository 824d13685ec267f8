// Where a lane's access to a generic address lands. One that lands in no variable or buffer is a
// finding: a load gives zeros, and a store is dropped.
#pragma once

#include "core/simulator/Worker.h"

namespace lanescope::simulator {

/// Of the variable or buffer that holds so many bytes there. Its limit is 0 if there is none, and
/// for another block's shared memory. In private memory, it has no bytes.
Span spanAt(const Wave& wave, Address address, std::uint64_t bytes);

/// The same place in the lane's own block, and the block that it is really in. An offset that has
/// run below zero names no block.
std::pair<Address, Block*> inOwnBlock(const Wave& wave, Address address);

/// A variable or a buffer.
struct Home {
  /// Such as "byte 4 of `tile`".
  std::string describe(Address address) const {
    return "byte " + std::to_string(address - start) + " of " + name;
  }

  std::string name;
  Address start = 0;
};

/// Of that byte or, for a variable, the nearest.
Home homeOf(const Wave& wave, Address address);

/// Of an offset in private memory. The bytes after it are the lane's only to the end of their word.
inline std::size_t privateIndex(const Wave& wave, unsigned lane, std::uint32_t offset) {
  return (std::size_t{offset / 4} * wave.width + lane) * 4 + offset % 4;
}
inline std::byte* privateByte(Wave& wave, unsigned lane, std::uint32_t offset) {
  return wave.stack.data() + privateIndex(wave, lane, offset);
}

// These return false after a finding.
bool read(Wave& wave, const Op& op, unsigned lane, Address address, std::span<std::byte> into);
bool write(Wave& wave, const Op& op, unsigned lane, Address address,
           std::span<const std::byte> from);

std::uint64_t readNumber(Wave& wave, const Op& op, unsigned lane, Address address, unsigned bytes);
void writeNumber(Wave& wave, const Op& op, unsigned lane, Address address, unsigned bytes,
                 std::uint64_t bits);
/// Up to its zero, and no more than `most` bytes.
std::string readString(Wave& wave, const Op& op, unsigned lane, Address address,
                       std::size_t most = std::string::npos);

/// As memmove and memset do.
void copyBytes(Wave& wave, const Op& op, unsigned lane, Address to, Address from,
               std::uint64_t bytes);
void fillBytes(Wave& wave, const Op& op, unsigned lane, Address to, std::byte value,
               std::uint64_t bytes);

} // namespace lanescope::simulator
