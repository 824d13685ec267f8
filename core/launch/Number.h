// The numbers that a lane can hold, as the bits that stand for them.
#pragma once

#include <cstdint>
#include <string>

namespace lanescope::launch {

/// An integer has 1 to 64 bits, and a pointer is one.
struct Type {
  enum class Kind : std::uint8_t { Integer, Half, BFloat, Float, Double };

  bool operator==(const Type&) const = default;
  bool isInteger() const { return kind == Kind::Integer; }
  unsigned bytes() const { return (bits + 7) / 8; }
  std::uint64_t allOnes() const { return ~std::uint64_t{0} >> (64 - bits); }
  std::uint64_t signBit() const { return std::uint64_t{1} << (bits - 1); }

  Kind kind = Kind::Integer;
  unsigned bits = 32;
};

constexpr Type integer(unsigned bits) {
  return {Type::Kind::Integer, bits};
}
inline constexpr Type i1 = integer(1), i8 = integer(8), i16 = integer(16), i32 = integer(32),
                      i64 = integer(64);
inline constexpr Type f16{Type::Kind::Half, 16}, bf16{Type::Kind::BFloat, 16},
    f32{Type::Kind::Float, 32}, f64{Type::Kind::Double, 64};

enum class Rounding : std::uint8_t { NearestEven, TowardZero, Down, Up, NearestAway };

inline std::int64_t signedOf(std::uint64_t bits, Type type) {
  return static_cast<std::int64_t>(bits << (64 - type.bits)) >> (64 - type.bits);
}

/// Of a type that is no integer.
double realOf(std::uint64_t bits, Type type);
/// Rounds once. A long double holds every integer of 64 bits.
std::uint64_t bitsOf(long double real, Type type, Rounding rounding = Rounding::NearestEven);

long double roundToWhole(long double real, Rounding rounding);
/// In the fewest digits that give the same bits again. An integer of more than one bit is signed.
std::string spell(std::uint64_t bits, Type type);

} // namespace lanescope::launch
