#include "core/launch/Number.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace lanescope::launch {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

/// The bits after the point, and the exponent of the largest number.
struct Format {
  int fraction = 0;
  int largest = 0;
};

Format formatOf(Type type) {
  return type == f16    ? Format{10, 15}
         : type == bf16 ? Format{7, 127}
         : type == f32  ? Format{23, 127}
                        : Format{52, 1023};
}

} // namespace

double realOf(std::uint64_t bits, Type type) {
  if (type == f64)
    return std::bit_cast<double>(bits);
  if (type == f16)
    return static_cast<double>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)));
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits << (32 - type.bits)));
}

std::string spell(std::uint64_t bits, Type type) {
  if (type.isInteger())
    return type == i1 ? std::to_string(bits) : std::to_string(signedOf(bits, type));
  const double real = realOf(bits, type);
  if (std::isnan(real))
    return "nan";
  std::array<char, 32> digits{};
  char* const end = digits.data() + digits.size();
  return {digits.data(), type == f64
                             ? std::to_chars(digits.data(), end, real).ptr
                             : std::to_chars(digits.data(), end, static_cast<float>(real)).ptr};
}

long double roundToWhole(long double real, Rounding rounding) {
  switch (rounding) {
  case Rounding::TowardZero:
    return std::trunc(real);
  case Rounding::Down:
    return std::floor(real);
  case Rounding::Up:
    return std::ceil(real);
  case Rounding::NearestAway:
    return std::round(real);
  case Rounding::NearestEven:
    break;
  }
  return std::rint(real);
}

std::uint64_t bitsOf(long double real, Type type, Rounding rounding) {
  if (std::isfinite(real) && real != 0 && (rounding != Rounding::NearestEven || type.bits == 16)) {
    const auto [fraction, largest] = formatOf(type);
    const int unit = std::max(std::ilogb(real), 1 - largest) - fraction;
    real = std::ldexp(roundToWhole(std::ldexp(real, -unit), rounding), unit);
    const long double most = std::ldexp(2 - std::ldexp(1.0L, -fraction), largest);
    const bool inward =
        rounding == Rounding::TowardZero || rounding == (real > 0 ? Rounding::Down : Rounding::Up);
    if (std::abs(real) > most)
      real = std::copysign(inward ? most : HUGE_VALL, real);
  }
  if (type == f64)
    return std::bit_cast<std::uint64_t>(static_cast<double>(real));
  if (type == f16)
    return std::bit_cast<std::uint16_t>(static_cast<_Float16>(static_cast<float>(real)));
  return std::bit_cast<std::uint32_t>(static_cast<float>(real)) >> (32 - type.bits);
}

} // namespace lanescope::launch
