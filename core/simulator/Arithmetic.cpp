#include "core/simulator/Arithmetic.h"

#include "core/simulator/Vectors.h"

#include <cfenv>
#include <cmath>
#include <limits>

namespace lanescope::simulator {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

/// `Function` takes a value of each of `In`, and then perhaps the op's number.
template <auto Function, typename... In>
struct LaneWise {
  [[gnu::always_inline]] auto operator()(std::size_t lane) const {
    return at(lane, std::index_sequence_for<In...>());
  }

  template <std::size_t... Place>
  [[gnu::always_inline]] auto at(std::size_t lane, std::index_sequence<Place...>) const {
    if constexpr (std::is_invocable_v<decltype(Function), In...>)
      return Function(static_cast<const In*>(rows[Place])[lane]...);
    else
      return Function(static_cast<const In*>(rows[Place])[lane]..., number);
  }

  [[gnu::always_inline]] static const Op* run(Wave& wave, const Op& op) {
    LaneWise valueOf{.number = op.number};
    for (std::size_t place = 0; place < sizeof...(In); ++place)
      valueOf.rows[place] = wave.row<std::byte>(op.in[place]);
    using Result = decltype(valueOf(0));
    using Out = std::conditional_t<std::is_same_v<Result, bool>, uint32_t, Result>;
    fill(wave, wave.row<Out>(op.result), valueOf);
    return &op + 1;
  }

  std::array<const void*, sizeof...(In)> rows{};
  uint64_t number = 0;
};

template <typename... In, typename Function>
Handler handler(Function) {
  return vectorised<&LaneWise<Function{}, In...>::run>();
}

/// A double holds every quotient of 32 bits, and vector units divide no integers.
template <typename T>
[[gnu::always_inline]] inline T quotient(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == T(-1);
  const T divisor = b == 0 || negates ? 1 : b;
  const T exact = sizeof(T) == 4 ? static_cast<T>(static_cast<double>(a) / divisor) : a / divisor;
  return b == 0 ? T(-1) : negates ? T(0 - static_cast<std::make_unsigned_t<T>>(a)) : exact;
}

template <typename T>
[[gnu::always_inline]] inline T productHigh(T a, T b) {
  __extension__ using Widest = __int128;
  __extension__ using UnsignedWidest = unsigned __int128;
  using Both =
      std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>,
                         std::conditional_t<std::is_signed_v<T>, Widest, UnsignedWidest>>;
  return static_cast<T>(Both(a) * b >> 8 * sizeof(T));
}

template <typename U>
Handler integerHandler(Operation operation) {
  using S = std::make_signed_t<U>;
  static constexpr U bits = 8 * sizeof(U);
  using enum Operation;
  // clang-format off
  switch (operation) {
  case Copy: return handler<U>([](U a) { return a; });
  case Select: return handler<uint32_t, U, U>([](uint32_t c, U a, U b) { return c != 0 ? a : b; });
  case Add: return handler<U, U>([](U a, U b) { return a + b; });
  case Subtract: return handler<U, U>([](U a, U b) { return a - b; });
  case Multiply: return handler<U, U>([](U a, U b) { return a * b; });
  case UDivide: return handler<U, U>([](U a, U b) { return quotient(a, b); });
  case SDivide: return handler<S, S>([](S a, S b) { return quotient(a, b); });
  case URemainder: return handler<U, U>([](U a, U b) { return a - quotient(a, b) * b; });
  case SRemainder: return handler<S, S>([](S a, S b) { return U(a) - U(quotient(a, b)) * U(b); });
  case UMultiplyHigh: return handler<U, U>([](U a, U b) { return productHigh(a, b); });
  case SMultiplyHigh: return handler<S, S>([](S a, S b) { return productHigh(a, b); });
  case And: return handler<U, U>([](U a, U b) { return a & b; });
  case Or: return handler<U, U>([](U a, U b) { return a | b; });
  case Xor: return handler<U, U>([](U a, U b) { return a ^ b; });
  case ShiftLeft: return handler<U, U>([](U a, U b) { return b < bits ? a << b : 0; });
  case UShiftRight: return handler<U, U>([](U a, U b) { return b < bits ? a >> b : 0; });
  case SShiftRight: return handler<S, U>([](S a, U b) { return a >> (b < bits ? b : bits - 1); });
  case UMin: return handler<U, U>([](U a, U b) { return a < b ? a : b; });
  case UMax: return handler<U, U>([](U a, U b) { return a < b ? b : a; });
  case SMin: return handler<S, S>([](S a, S b) { return a < b ? a : b; });
  case SMax: return handler<S, S>([](S a, S b) { return a < b ? b : a; });
  case CountOnes: return handler<U>([](U a) { return U(std::popcount(a)); });
  case LeadingZeros: return handler<U>([](U a) { return U(std::countl_zero(a)); });
  case TrailingZeros: return handler<U>([](U a) { return U(std::countr_zero(a)); });
  case Equal: return handler<U, U>([](U a, U b) { return a == b; });
  case NotEqual: return handler<U, U>([](U a, U b) { return a != b; });
  case ULess: return handler<U, U>([](U a, U b) { return a < b; });
  case ULessOrEqual: return handler<U, U>([](U a, U b) { return a <= b; });
  case SLess: return handler<S, S>([](S a, S b) { return a < b; });
  default: return handler<S, S>([](S a, S b) { return a <= b; });
  }
  // clang-format on
}

template <typename R>
const Op* callLibrary(Wave& wave, const Op& op) {
  const auto function = std::bit_cast<LibraryFunction>(op.number);
  const auto operand = [&](int place) { return wave.row<R>(op.in[place]); };
  for (const unsigned lane : LanesOf(wave.active))
    wave.row<R>(op.result)[lane] =
        static_cast<R>(function(operand(0)[lane], operand(1)[lane], operand(2)[lane]));
  return &op + 1;
}

template <bool Least, typename R>
[[gnu::always_inline]] inline R extreme(R a, R b) {
  const auto one = std::bit_cast<Cell<sizeof(R)>>(a);
  const auto other = std::bit_cast<Cell<sizeof(R)>>(b);
  return a == b ? std::bit_cast<R>(Least ? one | other : one & other)
         : (Least ? a < b : a > b) || std::isnan(b) ? a
                                                    : b;
}

template <typename R>
Handler realHandler(Operation operation) {
  using enum Operation;
  // clang-format off
  switch (operation) {
  case FCompare: return handler<R, R>([](R a, R b, uint64_t wanted) {
      return (static_cast<uint32_t>(wanted) & (a == b ? Order::equal : a > b ? Order::greater
                                  : a < b ? Order::less : Order::unordered)) != 0; });
  case FAdd: return handler<R, R>([](R a, R b) { return a + b; });
  case FSubtract: return handler<R, R>([](R a, R b) { return a - b; });
  case FMultiply: return handler<R, R>([](R a, R b) { return a * b; });
  case FDivide: return handler<R, R>([](R a, R b) { return a / b; });
  case FusedMultiplyAdd: return handler<R, R, R>([](R a, R b, R c) { return std::fma(a, b, c); });
  case SquareRoot: return handler<R>([](R a) { return std::sqrt(a); });
  case FMin: return handler<R, R>([](R a, R b) { return extreme<true>(a, b); });
  case FMax: return handler<R, R>([](R a, R b) { return extreme<false>(a, b); });
  case Floor: return handler<R>([](R a) { return std::floor(a); });
  case Ceiling: return handler<R>([](R a) { return std::ceil(a); });
  case Truncate: return handler<R>([](R a) { return std::trunc(a); });
  case Nearest: return handler<R>([](R a) { return std::rint(a); });
  default: return callLibrary<R>;
  }
  // clang-format on
}

template <typename From, typename To>
Handler converter() {
  return handler<From>([](From from) {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
      constexpr To least = std::numeric_limits<To>::min();
      constexpr To most = std::numeric_limits<To>::max();
      constexpr From beyond = 2 * static_cast<From>((most >> 1) + 1);
      const bool fits = from > static_cast<From>(least) && from < beyond;
      const To whole = static_cast<To>(fits ? from : 0);
      return from >= beyond ? most : from <= static_cast<From>(least) ? least : whole;
    } else {
      return static_cast<To>(from);
    }
  });
}

template <typename Real, typename Whole>
Handler converterBetween(bool toReal) {
  return toReal ? converter<Whole, Real>() : converter<Real, Whole>();
}

template <typename Real>
Handler converterWith(Type whole, bool isSigned, bool toReal) {
  return whole.bits > 32 ? (isSigned ? converterBetween<Real, int64_t>
                                     : converterBetween<Real, uint64_t>)(toReal)
                         : (isSigned ? converterBetween<Real, int32_t>
                                     : converterBetween<Real, uint32_t>)(toReal);
}

} // namespace

Handler handlerOf(Operation operation, bool wide) {
  return operation < Operation::FCompare
             ? (wide ? integerHandler<uint64_t> : integerHandler<uint32_t>)(operation)
             : (wide ? realHandler<double> : realHandler<float>)(operation);
}

Handler converterOf(Type from, Type to, bool isSigned) {
  using namespace launch;
  if (from.isInteger() && to.isInteger())
    return to.bits <= 32 ? converter<uint64_t, uint32_t>()
           : isSigned    ? converter<int32_t, int64_t>()
                         : converter<uint32_t, uint64_t>();
  if (from.isInteger() || to.isInteger())
    return (from == f64 || to == f64
                ? converterWith<double>
                : converterWith<float>)(from.isInteger() ? from : to, isSigned, from.isInteger());
  if (from == f16)
    return handler<uint32_t>([](uint32_t a) {
      return static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(a)));
    });
  if (to == f16)
    return handler<float>(
        [](float a) { return uint32_t{std::bit_cast<std::uint16_t>(static_cast<_Float16>(a))}; });
  if (from == bf16)
    return handler<uint32_t>([](uint32_t a) { return a << 16; });
  if (to == bf16)
    return handler<uint32_t>([](uint32_t a) {
      const bool isNan = (a & 0x7fffffff) > 0x7f800000;
      return isNan ? a >> 16 | 0x40 : (a + 0x7fff + (a >> 16 & 1)) >> 16;
    });
  return to == f64 ? converter<float, double>() : converter<double, float>();
}

Handler indexerOf(bool wideBase, bool wideIndex) {
  if (!wideBase)
    return handler<uint32_t, uint32_t>([](uint32_t base, uint32_t index, uint64_t scale) {
      return base + index * static_cast<uint32_t>(scale);
    });
  if (wideIndex)
    return handler<uint64_t, uint64_t>(
        [](uint64_t base, uint64_t index, uint64_t scale) { return base + index * scale; });
  return handler<uint64_t, int32_t>([](uint64_t base, int32_t index, uint64_t scale) {
    return base + static_cast<uint64_t>(int64_t{index}) * scale;
  });
}

const Op* setRounding(Wave&, const Op& op) {
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes.at(op.number));
  return &op + 1;
}

} // namespace lanescope::simulator
