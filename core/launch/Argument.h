// What the user gives for one parameter of a kernel that runs with no host code.
#pragma once

#include "core/launch/Buffer.h"
#include "core/launch/Shape.h"

#include <span>

namespace lanescope::launch {

/// "X", "X,Y" or "X,Y,Z". Throws std::invalid_argument.
Dims readDims(const std::string& text);

struct Argument {
  enum class Kind : std::uint8_t { Number, Buffer, Shared };
  enum class Fill : std::uint8_t { Unwritten, Repeat, Iota, Random };

  /// Reads a number, `f32[1024]=iota` and its kin, or `shared[BYTES]`. Throws
  /// std::invalid_argument.
  static Argument parse(std::string_view text);

  std::uint64_t bytes() const { return count * values.element.type.bytes(); }
  /// Writes a buffer's contents over bytes() zeros. Each seed gives other random numbers.
  void fillIn(std::span<std::byte> memory, unsigned seed) const;

  Kind kind = Kind::Number;
  /// As typed. What a number means depends on its parameter.
  std::string text;
  std::uint64_t count = 0;
  Fill fill = Fill::Unwritten;
  /// Its element type, and what is repeated.
  Buffer values;
};

} // namespace lanescope::launch
