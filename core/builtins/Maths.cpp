// Maths by name. What is not exact is computed by the host's library, in doubles.
#include "core/builtins/Families.h"

#include <cmath>
#include <numbers>

namespace lanescope::builtins {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

/// Exact at every multiple of a half.
double sinPi(double x) {
  const double turn = std::remainder(x, 2);
  const double near = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return near == 0 ? std::copysign(0, x) : std::sin(pi * near);
}

double cosPi(double x) {
  return sinPi(0.5 - std::abs(std::remainder(x, 2)));
}

/// By Newton's method on the logarithm, which is nearly a parabola.
double inverseErfc(double y) {
  if (y > 1)
    return -inverseErfc(2 - y);
  if (!(y > 0))
    return y == 0 ? HUGE_VAL : NAN;
  long double x = std::sqrt(-std::log(y));
  for (int round = 0; round < 12; ++round)
    x += std::log(std::erfc(x) / y) * std::erfc(x) * std::exp(x * x) /
         (2 * std::numbers::inv_sqrtpi_v<long double>);
  return static_cast<double>(x);
}

double inverseErf(double y) {
  if (!(std::abs(y) < 0.5))
    return std::copysign(inverseErfc(1 - std::abs(y)), y);
  long double x = y;
  for (int round = 0; round < 6; ++round)
    x -= (std::erf(x) - y) * std::exp(x * x) / (2 * std::numbers::inv_sqrtpi_v<long double>);
  return static_cast<double>(x);
}

double scaledErfc(double x) {
  const long double wide = x;
  const double step = 0.5 / x / x;
  return x > 100 ? std::numbers::inv_sqrtpi / x * (1 - step * (1 - 3 * step * (1 - 5 * step)))
                 : static_cast<double>(std::exp(wide * wide) * std::erfc(wide));
}

int asExponent(double whole) {
  return static_cast<int>(std::clamp(whole, -1e5, 1e5));
}

#define OF(result)                                                                                 \
  [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { return result; }
#define AS_IN_C(name)                                                                              \
  {                                                                                                \
    #name, {                                                                                       \
      1, OF(::name(x))                                                                             \
    }                                                                                              \
  }
#define OF_TWO_AS_IN_C(name)                                                                       \
  {                                                                                                \
    #name, {                                                                                       \
      2, OF(::name(x, y))                                                                          \
    }                                                                                              \
  }

struct Entry {
  std::size_t operands = 0;
  LibraryFunction function = nullptr;
};

// clang-format off
const std::map<std::string_view, Entry>& library() {
  static const std::map<std::string_view, Entry> all{
    AS_IN_C(sin), AS_IN_C(cos), AS_IN_C(tan), AS_IN_C(asin), AS_IN_C(acos), AS_IN_C(atan),
    AS_IN_C(sinh), AS_IN_C(cosh), AS_IN_C(tanh), AS_IN_C(asinh), AS_IN_C(acosh), AS_IN_C(atanh),
    AS_IN_C(exp), AS_IN_C(exp2), AS_IN_C(exp10), AS_IN_C(expm1), AS_IN_C(log), AS_IN_C(log2),
    AS_IN_C(log10), AS_IN_C(log1p), AS_IN_C(logb), AS_IN_C(cbrt), AS_IN_C(erf), AS_IN_C(erfc),
    AS_IN_C(tgamma), AS_IN_C(lgamma), AS_IN_C(j0), AS_IN_C(j1), AS_IN_C(y0), AS_IN_C(y1),
    AS_IN_C(round),
    OF_TWO_AS_IN_C(pow), OF_TWO_AS_IN_C(atan2), OF_TWO_AS_IN_C(hypot), OF_TWO_AS_IN_C(fmod),
    OF_TWO_AS_IN_C(remainder), OF_TWO_AS_IN_C(fdim),
    {"sinpi", {1, OF(sinPi(x))}}, {"cospi", {1, OF(cosPi(x))}},
    {"tanpi", {1, OF(sinPi(x) / cosPi(x))}},
    {"rsqrt", {1, OF(1 / std::sqrt(x))}}, {"rcbrt", {1, OF(1 / std::cbrt(x))}},
    {"rhypot", {2, OF(1 / std::hypot(x, y))}},
    {"norm3d", {3, OF(std::hypot(std::hypot(x, y), z))}},
    {"rnorm3d", {3, OF(1 / std::hypot(std::hypot(x, y), z))}},
    {"erfinv", {1, OF(inverseErf(x))}}, {"erfcinv", {1, OF(inverseErfc(x))}},
    {"erfcx", {1, OF(scaledErfc(x))}},
    {"normcdf", {1, OF(std::erfc(-x / sqrt2) / 2)}},
    {"normcdfinv", {1, OF(-sqrt2 * inverseErfc(2 * x))}},
    {"ldexp", {2, OF(std::ldexp(x, asExponent(y)))}}};
  return all;
}
// clang-format on

/// Other names for the same.
std::string_view usualName(std::string_view name) {
  // clang-format off
  return lookUp<std::string_view>(name, {
      {"powr", "pow"}, {"powi", "pow"}, {"pown", "pow"}, {"scalbn", "ldexp"}, {"len3", "norm3d"},
      {"rlen3", "rnorm3d"}, {"len4", "norm4d"}, {"rlen4", "rnorm4d"}, {"ncdf", "normcdf"},
      {"ncdfinv", "normcdfinv"}, {"nearbyint", "rint"}, {"roundeven", "rint"}, {"minnum", "fmin"},
      {"minimumnum", "fmin"}, {"maxnum", "fmax"}, {"maximumnum", "fmax"}, {"mad", "fma"},
      {"fmuladd", "fma"}, {"divide", "div"}, {"fdivide", "div"}, {"recip", "rcp"}, {"rsq", "rsqrt"},
      {"ex2", "exp2"}, {"lg2", "log2"}}).value_or(name);
  // clang-format on
}

Value nextAfter(Value from, Value toward) {
  const Value outward = compareReals(Order::less, from, toward) ^ isNegative(from);
  const Value stepped = select(compareReals(Order::equal, from, from.with(0)),
                               (toward.bits() & from.type.signBit()) | 1,
                               select(outward, from.bits() + 1, from.bits() - 1));
  return select(compareReals(Order::unordered, from, toward), from + toward,
                select(compareReals(Order::equal, from, toward), toward, stepped.as(from.type)));
}

std::optional<Value> exactMaths(std::string_view name, std::span<const Value> x) {
  using enum Operation;
  Builder& b = *x[0].builder;
  const Type type = x[0].type;
  if (x.size() == 1) {
    if (const auto operation = lookUp<Operation>(name, {{"sqrt", SquareRoot},
                                                        {"floor", Floor},
                                                        {"ceil", Ceiling},
                                                        {"trunc", Truncate},
                                                        {"rint", Nearest}}))
      return apply(*operation, x[0]);
    if (name == "saturate")
      return apply(FMin, apply(FMax, x[0], 0), b.real(type, 1));
    return name == "fabs"  ? magnitudeOf(x[0])
           : name == "rcp" ? b.real(type, 1) / x[0]
                           : std::optional<Value>();
  }
  if (!std::ranges::all_of(x, [&](Value each) { return each.type == type; }))
    return std::nullopt;
  if (x.size() == 3)
    return name == "fma" ? apply(FusedMultiplyAdd, x[0], x[1], x[2]) : std::optional<Value>();
  if (x.size() == 4 && isAmong(name, {"norm4d", "rnorm4d"}))
    return maths(name == "norm4d" ? "norm3d" : "rnorm3d",
                 Values{b.library(library().at("hypot").function, x.first(2)), x[2], x[3]});
  if (x.size() != 2)
    return std::nullopt;
  if (const auto operation = lookUp<Operation>(name, {{"add", FAdd},
                                                      {"sub", FSubtract},
                                                      {"mul", FMultiply},
                                                      {"div", FDivide},
                                                      {"fmin", FMin},
                                                      {"fmax", FMax}}))
    return apply(*operation, x[0], x[1]);
  if (name == "minimum" || name == "maximum")
    return select(compareReals(Order::unordered, x[0], x[1]), x[0] + x[1],
                  apply(name == "minimum" ? FMin : FMax, x[0], x[1]));
  if (name == "copysign")
    return (magnitudeOf(x[0]).bits() | (x[1].bits() & type.signBit())).as(type);
  return name == "nextafter" ? nextAfter(x[0], x[1]) : std::optional<Value>();
}

} // namespace

std::optional<Value> maths(std::string_view name, std::span<const Value> x) {
  if (x.empty() || x[0].type.isInteger())
    return std::nullopt;
  name = usualName(name);
  if (const auto exact = exactMaths(name, x))
    return exact;
  const auto found = library().find(name);
  if (found == library().end() || found->second.operands != x.size())
    return std::nullopt;
  return x[0].builder->library(found->second.function, x);
}

Value remainderOf(Value a, Value b) {
  return a.builder->library(library().at("fmod").function, Values{a, b});
}

} // namespace lanescope::builtins
