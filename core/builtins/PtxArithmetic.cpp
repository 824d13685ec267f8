// The instructions of PTX whose result depends on a lane's own operands alone.
#include "core/builtins/Ptx.h"

namespace lanescope::builtins {
namespace {

using enum Operation;

Value clamped(Value whole, PtxType to) {
  const std::uint64_t most = to.isSigned ? to.type.signBit() - 1 : to.type.allOnes();
  return apply(SMax, apply(SMin, whole, most), to.isSigned ? ~most : 0).to(to.type);
}

Value compare(Mnemonic& m, PtxType type, Value a, Value b) {
  constexpr unsigned eq = Order::equal, gt = Order::greater, lt = Order::less, u = Order::unordered;
  // clang-format off
  for (const auto& [name, orders] : std::initializer_list<std::pair<const char*, unsigned>>{
           {"eq", eq}, {"ne", lt | gt}, {"lt", lt}, {"le", lt | eq}, {"gt", gt}, {"ge", gt | eq},
           {"lo", lt}, {"ls", lt | eq}, {"hi", gt}, {"hs", gt | eq}, {"equ", eq | u},
           {"neu", lt | gt | u}, {"ltu", lt | u}, {"leu", lt | eq | u}, {"gtu", gt | u},
           {"geu", gt | eq | u}, {"num", lt | eq | gt}, {"nan", u}}) {
    // clang-format on
    if (!m.take(name))
      continue;
    if (!type.type.isInteger())
      return m.take("ftz") ? compareReals(orders, flushed(a), flushed(b))
                           : compareReals(orders, a, b);
    if (orders == eq || orders == (lt | gt))
      return apply(orders == eq ? Equal : NotEqual, a, b);
    const Operation less = (orders & eq) != 0 ? (type.isSigned ? SLessOrEqual : ULessOrEqual)
                                              : (type.isSigned ? SLess : ULess);
    return (orders & lt) != 0 ? apply(less, a, b) : apply(less, b, a);
  }
  m.refuse();
}

/// What `.ftz`, `.sat` and `.relu` do to a result.
Value finished(Mnemonic& m, Value real, bool flushes) {
  Builder& b = *real.builder;
  if (m.take("sat"))
    real = apply(FMin, apply(FMax, real, 0), b.real(real.type, 1));
  if (m.take("relu"))
    real = select(isNan(real), real, apply(FMax, real, 0));
  return flushes ? flushed(real) : real;
}

Value convert(Mnemonic& m, Value from) {
  Builder& b = *from.builder;
  const PtxType to = m.type(0);
  const PtxType source = m.type(1);
  const bool flushes = m.take("ftz");
  from = flushes && source.type == f32 ? flushed(from) : from;
  if (source.type.isInteger() && to.type.isInteger())
    return m.take("sat") && to.type.bits < 64 && source.type.bits < 64
               ? clamped(b.convert(from, i64, source.isSigned), to)
               : b.convert(from, to.type, source.isSigned);
  if (const auto way = m.takeRounding("i"); way && to.type.isInteger()) {
    m.take("sat");
    const Value whole = b.convert(from, to.type, to.isSigned, way);
    // Only a NaN that is or becomes 64 bits wide, or is a double, gives the sign bit.
    return to.type.bits == 64 || source.type == f64
               ? select(isNan(from), whole.with(to.type.signBit()), whole)
               : whole;
  } else if (way) {
    constexpr std::array toWhole{Nearest, Truncate, Floor, Ceiling};
    from = apply(toWhole.at(static_cast<std::size_t>(*way)), from);
  }
  return finished(m, b.convert(from, to.type, source.isSigned, m.takeRounding()),
                  flushes && to.type == f32);
}

std::optional<Value> ofReals(Mnemonic& m, Values x) {
  const bool flushes = m.take("ftz");
  for (Value& each : x)
    each = flushes ? flushed(each) : each;
  m.takeOneOf({"approx", "full"});
  const Rounding rounding = m.takeRounding().value_or(Rounding::NearestEven);
  std::string name(m.name == "abs" ? "fabs" : m.name);
  if (name == "min" || name == "max")
    name = m.takeOneOf({"NaN", "nan"}).empty() ? 'f' + name : name + "imum";
  if (name == "copysign")
    std::ranges::reverse(x);
  std::optional<Value> made;
  x[0].builder->rounded(rounding, [&] {
    made = name == "neg" ? negated(x[0]) : maths(name, x);
    return x[0];
  });
  return made ? finished(m, *made, flushes) : made;
}

std::uint64_t permuteBytes(const Lane& x) {
  const std::uint64_t bytes = x[1] << 32 | x[0];
  std::uint64_t made = 0;
  for (unsigned place = 0; place < 4; ++place) {
    const std::uint64_t choice = x[2] >> 4 * place;
    const std::uint64_t byte = bytes >> 8 * (choice & 7) & 0xff;
    made |= ((choice & 8) == 0 ? byte : byte > 0x7f ? 0xff : 0) << 8 * place;
  }
  return made;
}

/// The place of the n-th set bit from a start, which for a negative n is counted downwards.
std::uint64_t findNthSet(const Lane& x) {
  auto left = static_cast<std::int32_t>(x[2]);
  if (left == 0)
    return (x[0] >> (x[1] & 31) & 1) != 0 ? x[1] : -1;
  const int step = left > 0 ? 1 : -1;
  for (auto place = static_cast<int>(x[1] & 31); place >= 0 && place < 32; place += step) {
    left -= (x[0] >> place & 1) != 0 ? step : 0;
    if (left == 0)
      return place;
  }
  return -1;
}

/// vadd4 and its kin, on the bytes or halves of words.
std::optional<Value> ofPacked(Mnemonic& m, const Values& x) {
  Builder& b = *x[0].builder;
  const Type part = m.name.ends_with('2') ? i16 : i8;
  const std::string_view name = m.name.substr(1, m.name.size() - 2);
  const bool saturates = m.take("sat");
  const bool sums = m.take("add");
  const Mnemonic whole = m;
  Values parts;
  Value sum = x.at(2);
  for (unsigned first = 0; first < 32; first += part.bits) {
    m = whole;
    const auto operand = [&](std::size_t place) {
      return b.convert(x[place].field(first, part.bits), i32,
                       m.type(m.types.size() - 2 + place).isSigned);
    };
    const Value l = operand(0);
    const Value r = operand(1);
    if (!isAmong(name, {"add", "sub", "absdiff", "min", "max", "set", "avrg"}))
      return std::nullopt;
    const Value made = name == "add"       ? l + r
                       : name == "sub"     ? l - r
                       : name == "absdiff" ? apply(SMax, l - r, r - l)
                       : name == "set"     ? compare(m, {i32, true}, l, r).to(i32)
                       : name == "avrg"
                           ? apply(SShiftRight, l + r + (~isNegative(l + r)).to(i32), 1)
                           : apply(name == "min" ? SMin : SMax, l, r);
    sum = sum + made;
    parts.push_back(saturates ? clamped(made, {part, m.type().isSigned}) : made.to(part));
  }
  return sums ? sum : b.join(parts);
}

std::optional<Value> ofBits(Mnemonic& m, const Values& x) {
  Builder& b = *x[0].builder;
  const auto [type, isSigned, count] = m.type();
  if (const auto operation = lookUp<Operation>(m.name, {{"and", And}, {"or", Or}, {"xor", Xor}}))
    return apply(*operation, x[0], x.at(1));
  if (m.name == "shl" || m.name == "shr")
    return apply(m.name == "shl" ? ShiftLeft : isSigned ? SShiftRight : UShiftRight, x[0], x.at(1));
  if (m.name == "popc" || m.name == "clz")
    return apply(m.name == "popc" ? CountOnes : LeadingZeros, x[0]).to(i32);
  if (m.name == "not" || m.name == "brev")
    return m.name == "not" ? ~x[0] : reversed(x[0]);
  if (m.name == "bfind") {
    const Value bits = isSigned ? select(isNegative(x[0]), ~x[0], x[0]) : x[0];
    const Value zeros = apply(LeadingZeros, bits).to(i32);
    return select(isNonZero(bits), m.take("shiftamt") ? zeros : zeros.with(type.bits - 1) - zeros,
                  -1);
  }
  if (m.name == "shf") {
    const Value by =
        m.takeOneOf({"clamp", "wrap"}) == "clamp" ? apply(UMin, x.at(2), 32) : x.at(2) & 31;
    return (m.takeOneOf({"l", "r"}) == "l" ? funnelLeft : funnelRight)(x[1], x[0], by);
  }
  if (m.name == "bfe") {
    const Value length = x.at(2) & 0xff;
    const Value spare = length.with(type.bits) - apply(UMin, length, type.bits);
    const Operation right = isSigned ? SShiftRight : UShiftRight;
    return apply(right, apply(right, x[0], x[1] & 0xff) << spare, spare);
  }
  if (m.name == "bfi") {
    const Value mask = ~(x[0].with(-1) << (x.at(3) & 0xff)) << (x[2] & 0xff);
    return (x[1] & ~mask) | (x[0] << (x[2] & 0xff) & mask);
  }
  if (m.name == "lop3" && x.size() == 4)
    return b.eachLane(i32, x, [](const Lane& in) {
      std::uint64_t made = 0;
      for (unsigned row = 0; row < 8; ++row)
        if ((in[3] >> row & 1) != 0)
          made |= ((row & 4) != 0 ? in[0] : ~in[0]) & ((row & 2) != 0 ? in[1] : ~in[1]) &
                  ((row & 1) != 0 ? in[2] : ~in[2]);
      return made;
    });
  if ((m.name == "prmt" || m.name == "fns") && x.size() == 3)
    return b.eachLane(i32, x, m.name == "prmt" ? permuteBytes : findNthSet);
  if (m.name == "dp4a")
    return dotProduct(x[0], isSigned, x.at(1), m.type(1).isSigned, i8) + x.at(2);
  if (m.name == "dp2a")
    return dotProduct(x[0], isSigned, x.at(1).field(m.takeOneOf({"lo", "hi"}) == "hi" ? 16 : 0, 16),
                      m.type(1).isSigned, i16) +
           x.at(2);
  return m.name.starts_with('v') && (m.name.ends_with('2') || m.name.ends_with('4'))
             ? ofPacked(m, x)
             : std::nullopt;
}

} // namespace

std::optional<Value> Ptx::ofIntegers(Mnemonic& m, const Values& x) {
  const auto [type, isSigned, count] = m.type();
  const auto add = [&](Value a, Value b, bool subtracts) {
    const Value in = m.name.ends_with('c') ? carry_.to(a.type) : a.with(0);
    const Value part = subtracts ? a - b : a + b;
    const Value all = subtracts ? part - in : part + in;
    if (m.take("cc"))
      carry_ = subtracts ? isLess(a, b) | isLess(part, in) : isLess(part, a) | isLess(all, part);
    return all;
  };
  if (isAmong(m.name, {"add", "addc", "sub", "subc"}))
    return type == i32 && m.take("sat") ? clamped(apply(m.name == "add" ? Add : Subtract,
                                                        x[0].signedTo(i64), x.at(1).signedTo(i64)),
                                                  m.type())
                                        : add(x[0], x.at(1), m.name.starts_with("sub"));
  if (isAmong(m.name, {"mul", "mad", "madc", "mul24", "mad24"})) {
    const std::string_view half = m.takeOneOf({"lo", "hi", "wide"});
    const bool has24 = m.name.ends_with("24");
    const auto wide = [&](Value each) {
      return b_.convert(has24 ? each.field(0, 24) : each, i64, isSigned);
    };
    const Value product = wide(x[0]) * wide(x.at(1));
    const Value made = half == "wide" ? product.to(integer(std::min(2 * type.bits, 64U)))
                       : half != "hi" ? product.to(type)
                       : type.bits < 64
                           ? product.field(has24 ? 16 : type.bits, type.bits)
                           : apply(isSigned ? SMultiplyHigh : UMultiplyHigh, x[0], x[1]);
    return m.name.starts_with("mad") ? add(made, x.at(2).to(made.type), false) : made;
  }
  if (m.name == "div" || m.name == "rem")
    return apply(m.name == "div" ? (isSigned ? SDivide : UDivide)
                                 : (isSigned ? SRemainder : URemainder),
                 x[0], x.at(1));
  const auto least = [&] { return apply(isSigned ? SMin : UMin, x[0], x.at(1)); };
  const auto most = [&] { return apply(isSigned ? SMax : UMax, x[0], x.at(1)); };
  if (m.name == "min" || m.name == "max") {
    const Value made = m.name == "min" ? least() : most();
    return m.take("relu") ? apply(SMax, made, 0) : made;
  }
  if (m.name == "sad")
    return most() - least() + x.at(2);
  if (m.name == "neg" || m.name == "abs")
    return m.name == "neg" ? x[0].with(0) - x[0] : apply(SMax, x[0], x[0].with(0) - x[0]);
  return ofBits(m, x);
}

Result Ptx::arithmetic(Mnemonic& m, const Values& x) {
  if (x.empty() || m.types.empty())
    return std::nullopt;
  if (m.name == "mov")
    return one(fitted(x[0], integer(m.type().type.bits * m.type().count)));
  if (m.name == "selp")
    return one(
        select(isNonZero(x.at(2)), fitted(x[0], m.type().type), fitted(x[1], m.type().type)));
  if (m.name == "cvt" && m.take("tf32")) {
    const bool away = m.takeOneOf({"rna", "rn", "rz"}) == "rna";
    return away ? one((x[0].bits() + 0x1000) & ~0x1fffU) : std::nullopt;
  }

  const PtxType source = m.types.back();
  const bool packs = m.name == "cvt" && m.type().count > source.count;
  const Mnemonic whole = m;
  Values parts;
  for (unsigned part = 0; part < (packs ? 2 : source.count); ++part) {
    m = whole;
    Values own;
    for (const Value& each : packs ? Values{x.at(1 - part)} : x)
      own.push_back(
          m.name == "mad" && own.size() == 2 && source.type.isInteger()
              ? each.bits()
              : fitted(each.bits() >> part * (packs ? 0 : source.type.bits), source.type));
    std::optional<Value> made;
    if (m.name == "cvt") {
      made = convert(m, own[0]);
    } else if (m.name == "setp" || m.name == "set") {
      made = compare(m, source, own[0], own.at(1));
      const PtxType to = m.type();
      const Type each = integer(to.type.bits * to.count / source.count);
      if (m.name == "set")
        made = to.type.isInteger() ? made->signedTo(each) : select(*made, b_.real(to.type, 1), 0);
    } else {
      made = source.type.isInteger() ? ofIntegers(m, own) : ofReals(m, own);
    }
    if (!made)
      return std::nullopt;
    parts.push_back(*made);
  }
  // A comparison with a third operand, which it combines with, is left with that modifier.
  return parts.size() == 1 || m.name == "setp" ? parts : Values{b_.join(parts)};
}

} // namespace lanescope::builtins
