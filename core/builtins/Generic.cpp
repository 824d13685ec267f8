// LLVM's intrinsics that belong to no target.
#include "core/builtins/Families.h"
#include "core/simulator/Reach.h"

#include <cmath>

namespace lanescope::builtins {
namespace {

using enum Operation;

/// The wrapped result, and whether the true one differs.
Values withOverflow(std::string_view name, Value a, Value b) {
  const bool isSigned = name.front() == 's';
  if (name.ends_with("add")) {
    const Value sum = a + b;
    return {sum, isSigned ? isNegative((a ^ sum) & (b ^ sum)) : isLess(sum, a)};
  }
  if (name.ends_with("sub")) {
    const Value rest = a - b;
    return {rest, isSigned ? isNegative((a ^ b) & (a ^ rest)) : isLess(a, b)};
  }
  Builder& builder = *a.builder;
  const Value left = builder.convert(a, i64, isSigned);
  const Value right = builder.convert(b, i64, isSigned);
  const Value low = left * right;
  const Value high = apply(isSigned ? SMultiplyHigh : UMultiplyHigh, left, right);
  const Value product = low.to(a.type);
  return {product, ~isEqual(builder.convert(product, i64, isSigned), low) |
                       ~isEqual(high, isSigned ? apply(SShiftRight, low, 63) : low.with(0))};
}

Value saturated(std::string_view name, Value a, Value b) {
  const bool isSigned = name.front() == 's';
  const Value shifted = a << b;
  const Values made =
      name.ends_with("shl")
          ? Values{shifted, ~isEqual(apply(isSigned ? SShiftRight : UShiftRight, shifted, b), a)}
          : withOverflow(name, a, b);
  const Value bound = isSigned
                          ? select(isNegative(a), a.with(a.type.signBit()), a.type.signBit() - 1)
                          : a.with(name == "usub" ? 0 : a.type.allOnes());
  return select(made[1], bound, made[0]);
}

Result ofIntegers(std::string_view name, const Values& x, Type result) {
  Builder& b = *x[0].builder;
  if (const auto operation =
          lookUp<Operation>(name, {{"smin", SMin}, {"smax", SMax}, {"umin", UMin}, {"umax", UMax}}))
    return one(apply(*operation, x[0], x[1]));
  if (const auto operation = lookUp<Operation>(
          name, {{"ctpop", CountOnes}, {"ctlz", LeadingZeros}, {"cttz", TrailingZeros}}))
    return one(apply(*operation, x[0]));
  if (name == "abs")
    return one(apply(SMax, x[0], x[0].with(0) - x[0]));
  if (name == "bitreverse")
    return one(reversed(x[0]));
  if (name == "bswap") {
    Values bytes = b.split(x[0], i8);
    std::ranges::reverse(bytes);
    return one(b.join(bytes));
  }
  if (name == "fshl" || name == "fshr") {
    const unsigned bits = x[0].type.bits;
    const Value by = std::has_single_bit(bits) ? x[2] & (bits - 1) : apply(URemainder, x[2], bits);
    return one((name == "fshl" ? funnelLeft : funnelRight)(x[0], x[1], by));
  }
  if (name == "scmp" || name == "ucmp") {
    const Operation less = name == "scmp" ? SLess : ULess;
    return one(apply(less, x[1], x[0]).to(result) - apply(less, x[0], x[1]).to(result));
  }
  if (name == "ptrmask")
    return one(x[0] & x[1].signedTo(x[0].type));
  if (name == "convert.from.fp16")
    return one(x[0].as(f16).to(result));
  if (dropSuffix(name, ".with.overflow"))
    return withOverflow(name, x[0], x[1]);
  if (dropSuffix(name, ".sat") && name.size() == 4)
    return one(saturated(name, x[0], x[1]));
  return std::nullopt;
}

Result ofReals(std::string_view name, const Values& x, std::span<const Type> results) {
  Builder& b = *x[0].builder;
  const Type type = x[0].type;
  const auto of = [&](std::string_view function) {
    return maths(function, {x.data(), 1}).value_or(x[0]);
  };
  if (name == "is.fpclass")
    return one(isOfClass(x[0], x[1]));
  if (name == "canonicalize")
    return one(x[0] * b.real(type, 1));
  if (name == "fptosi.sat" || name == "fptoui.sat")
    return one(b.convert(x[0], results[0], name == "fptosi.sat"));
  if (isAmong(name, {"lrint", "llrint", "lround", "llround"}))
    return one(b.convert(x[0], results[0], true,
                         name.ends_with("rint") ? Rounding::NearestEven : Rounding::NearestAway));
  if (name == "convert.to.fp16")
    return one(x[0].to(f16));
  if (name == "fptrunc.round") {
    // The decoder gives the mode as llvm::RoundingMode's number.
    constexpr std::array modes{Rounding::TowardZero, Rounding::NearestEven, Rounding::Up,
                               Rounding::Down, Rounding::NearestAway};
    return one(b.convert(x[0], results[0], false, modes.at(x[1].constant().value_or(1))));
  }
  if (name == "sincos")
    return Values{of("sin"), of("cos")};
  if (name == "sincospi")
    return Values{of("sinpi"), of("cospi")};
  if (name == "modf")
    return Values{b.library([](double a, double, double whole) { return std::modf(a, &whole); },
                            {x.data(), 1}),
                  of("trunc")};
  if (name == "frexp")
    return b.eachLane(
        std::array{type, results.back()}, x, [type, whole = results.back()](const Lane& lane) {
          int power = 0;
          lane.give(launch::bitsOf(std::frexp(launch::realOf(lane[0], type), &power), type));
          lane.give(power & whole.allOnes(), 1);
        });
  return one(maths(name, x));
}

Result reduceVector(const Call& call, std::string_view name) {
  Values all;
  for (const Values& argument : call.arguments)
    all.insert(all.end(), argument.begin(), argument.end());
  const auto operation = lookUp<Operation>(name, {{"add", Add},
                                                  {"mul", Multiply},
                                                  {"and", And},
                                                  {"or", Or},
                                                  {"xor", Xor},
                                                  {"smin", SMin},
                                                  {"smax", SMax},
                                                  {"umin", UMin},
                                                  {"umax", UMax},
                                                  {"fadd", FAdd},
                                                  {"fmul", FMultiply},
                                                  {"fmin", FMin},
                                                  {"fmax", FMax}});
  std::optional<Value> sum = all.front();
  for (std::size_t i = 1; sum && i < all.size(); ++i)
    sum = operation ? apply(*operation, *sum, all[i]) : maths(name.substr(1), Values{*sum, all[i]});
  return one(sum);
}

void fillMemory(const Location& to, Value byte, Value bytes) {
  constexpr unsigned mostUnrolled = 256;
  Builder& b = *bytes.builder;
  const auto size = bytes.constant();
  if (!size || *size > mostUnrolled) {
    b.eachLane({}, Values{to.address(), byte, bytes}, [](const Lane& x) {
      fillBytes(x.wave, x.op, x.number, x[0], static_cast<std::byte>(x[1]), x[2]);
    });
    return;
  }
  b.announce(to, Access::Kind::Store, *size);
  const Value word = byte.to(i32) * 0x01010101;
  for (unsigned done = 0; done < *size; done += 4)
    b.store(to + done, word.to(integer(8 * std::min<unsigned>(*size - done, 4))));
}

/// The pointers come before the mask, and what a load gives without it comes after.
Result accessMasked(const Call& call, std::string_view name) {
  const bool stores = name == "store" || name == "scatter";
  if (!stores && name != "load" && name != "gather")
    return std::nullopt;
  const std::size_t place = stores ? 1 : 0;
  const Values& pointers = call.arguments.at(place);
  const Values& values = call.arguments.at(stores ? 0 : 2);
  Values made;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Type type = values[i].type;
    if (type.bits % 8 != 0)
      return std::nullopt;
    const Location at = Location{pointers[i % pointers.size()], call.windows[place]} +
                        static_cast<std::int64_t>(pointers.size() == 1 ? i * type.bytes() : 0);
    const Value mask = call.arguments[place + 1].at(i);
    const Values got = call.builder.where(mask, [&] {
      if (stores)
        call.builder.store(at, values[i]);
      return stores ? Values() : Values{call.builder.load(at, type)};
    });
    if (!stores)
      made.push_back(select(mask, got[0], values[i]));
  }
  return made;
}

} // namespace

Result lowerGeneric(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  if (isAmong(name, {"lifetime.start", "lifetime.end", "assume", "donothing", "sideeffect",
                     "experimental.noalias.scope.decl", "invariant.end", "prefetch", "fake.use",
                     "var.annotation", "pseudoprobe", "debugtrap"}))
    return Values();
  // Lanes already meet as early as these could ask.
  if (name.starts_with("experimental.convergence.") || name == "invariant.start" ||
      name == "is.constant" || name.starts_with("allow."))
    return call.results.empty() ? Values() : Values{b.constant(call.type(), 0)};
  if (isAmong(name,
              {"expect", "expect.with.probability", "annotation", "ptr.annotation",
               "launder.invariant.group", "strip.invariant.group", "arithmetic.fence", "ssa.copy"}))
    return call.arguments.at(0);
  if (name == "objectsize")
    return one(b.constant(call.type(), call.constant(1) != 0 ? 0 : -1));
  if (name == "trap" || name == "ubsantrap")
    return trap(b), Values();
  if (name == "readcyclecounter" || name == "readsteadycounter")
    return one(clockOf(b));
  if (isAmong(name, {"memcpy", "memcpy.inline", "memmove"}))
    return copyMemory(call.location(0), call.location(1), call[2]), Values();
  if (name == "memset" || name == "memset.inline")
    return fillMemory(call.location(0), call[1], call[2]), Values();
  if (dropPrefix(name, "vector.reduce."))
    return reduceVector(call, name);
  if (dropPrefix(name, "masked."))
    return accessMasked(call, name);
  if (name == "vector.extract" || name == "vector.insert") {
    Values all = call.arguments[0];
    const auto first = all.begin() + call.constant(call.arguments.size() - 1);
    if (name == "vector.extract")
      return Values(first, first + std::ssize(call.results));
    std::ranges::copy(call.arguments[1], first);
    return all;
  }
  if (name == "vector.reverse")
    return Values(call.arguments[0].rbegin(), call.arguments[0].rend());
  if (call.results.empty() || call.arguments.empty() || call.arguments[0].empty())
    return std::nullopt;
  return eachElement(call, [&](const Values& x) {
    return x[0].type.isInteger() ? ofIntegers(name, x, call.type())
                                 : ofReals(name, x, call.results);
  });
}

} // namespace lanescope::builtins
