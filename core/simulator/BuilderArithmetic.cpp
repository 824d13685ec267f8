// The part of the Builder that makes every type of number out of the ops on whole cells.
#include "core/simulator/Builder.h"

#include <algorithm>
#include <cmath>

namespace lanescope::simulator {
namespace {

using enum Operation;

bool isAmong(Operation operation, std::initializer_list<Operation> some) {
  return std::ranges::count(some, operation) > 0;
}

Type cellOf(Type type) {
  return type.bits > 32 ? i64 : i32;
}

Flow flowOf(Operation operation) {
  // clang-format off
  switch (operation) {
  case Add: case Subtract: case Multiply: return Flow::Carries;
  case And: return Flow::And;
  case Or: return Flow::Or;
  case Xor: return Flow::Xor;
  case ShiftLeft: return Flow::ShiftLeft;
  case UShiftRight: return Flow::UShiftRight;
  case SShiftRight: return Flow::SShiftRight;
  case Equal: case NotEqual: return Flow::Equality;
  case ULess: case ULessOrEqual: return Flow::UOrder;
  case SLess: case SLessOrEqual: return Flow::SOrder;
  default: return Flow::Mixes;
  }
  // clang-format on
}

Value raw(Operation operation, Type type, Value a, Value b = {}, Value c = {}) {
  return a.builder->compute(handlerOf(operation, a.name.wide),
                            operation >= Equal && operation < FCompare ? i1 : type, {a, b, c}, 0,
                            flowOf(operation));
}

/// Of a whole cell.
Value cutTo(Value cell, Type type) {
  return type == cellOf(type) ? cell.as(type)
                              : raw(And, type, cell, cell.builder->constant(type, type.allOnes()));
}

Value signExtendedInCell(Value value) {
  const Type cell = cellOf(value.type);
  if (value.type == cell)
    return value;
  const Value by = value.builder->constant(cell, cell.bits - value.type.bits);
  return raw(SShiftRight, cell, raw(ShiftLeft, cell, value, by), by);
}

Value applyToIntegers(Operation operation, Value a, Value b) {
  const Type type = a.type;
  const Type cell = cellOf(type);
  const auto known = b.constant();
  if ((known == 0 && isAmong(operation, {Add, Subtract, Or, Xor, ShiftLeft, UShiftRight})) ||
      (known == 1 && operation == Multiply) || (known == type.allOnes() && operation == And))
    return a;
  if (a.constant() == 0 && isAmong(operation, {Add, Or}))
    return b;
  const bool isSigned =
      isAmong(operation, {SDivide, SRemainder, SShiftRight, SMin, SMax, SLess, SLessOrEqual});
  const Value made = raw(operation, cell, isSigned ? signExtendedInCell(a) : a,
                         isSigned && operation != SShiftRight ? signExtendedInCell(b) : b);
  if (operation >= Equal)
    return made;
  if (operation == LeadingZeros)
    return (made - (cell.bits - type.bits)).as(type);
  if (operation == TrailingZeros && type != cell)
    return apply(UMin, made, type.bits).as(type);
  return isSigned || isAmong(operation, {Add, Subtract, Multiply, UDivide, ShiftLeft})
             ? cutTo(made, type)
             : made.as(type);
}

/// A float has twice the digits of a half and two more, so rounding twice is harmless for all but
/// the fused operation.
Value applyToReals(Operation operation, Value a, Value b, Value c) {
  if (a.type.bits > 16)
    return raw(operation, a.type, a, b, c);
  if (operation != FusedMultiplyAdd)
    return raw(operation, f32, a.to(f32), b.to(f32)).to(a.type);
  // The product is exact. Where the sum is not, an odd last bit keeps it from looking like a tie.
  const Value product = a.to(f64) * b.to(f64);
  const Value addend = c.to(f64);
  const Value sum = product + addend;
  const Value share = sum - product;
  const Value error = (product - (sum - share)) + (addend - share);
  const Value inward = sum.bits() - isNegative(sum.bits() ^ error.bits()).to(i64);
  return select(compareReals(Order::less | Order::greater, error, error.with(0)),
                (inward | 1).as(f64), sum)
      .to(a.type);
}

/// To a float whose last bit is set if any were lost, and which therefore rounds on as the double
/// would.
Value narrowedToOdd(Value wide) {
  const Value near = wide.to(f32);
  const Value back = near.to(f64);
  const std::uint64_t magnitude = f64.signBit() - 1;
  const Value inward =
      near.bits() - isLess(wide.bits() & magnitude, back.bits() & magnitude).to(i32);
  return select(compareReals(Order::less | Order::greater, back, wide), (inward | 1).as(f32), near);
}

Value resize(Value from, Type to, bool isSigned) {
  Builder& b = *from.builder;
  if (const auto known = from.constant())
    return b.constant(to, isSigned ? launch::signedOf(*known, from.type) : *known);
  const bool extends = to.bits > from.type.bits;
  Value made = isSigned && extends ? signExtendedInCell(from) : from;
  if (cellOf(from.type) != cellOf(to))
    made = b.compute(converterOf(cellOf(from.type), cellOf(to), isSigned), cellOf(to), {made}, 0,
                     isSigned && extends ? Flow::SignExtend : Flow::Copy);
  return extends && !isSigned ? made.as(to) : cutTo(made, to);
}

Value toInteger(Value from, Type to, bool isSigned, Rounding rounding) {
  Value real = from.type.bits == 16 ? from.to(f32) : from;
  if (rounding == Rounding::NearestAway)
    real = from.builder->library([](double x, double, double) { return std::round(x); }, {{real}});
  else if (rounding != Rounding::TowardZero)
    real = apply(rounding == Rounding::Down ? Floor
                 : rounding == Rounding::Up ? Ceiling
                                            : Nearest,
                 real);
  const Value whole =
      from.builder->compute(converterOf(real.type, cellOf(to), isSigned), cellOf(to), {real});
  if (to == cellOf(to))
    return whole;
  return isSigned ? cutTo(apply(SMax, apply(SMin, whole, to.signBit() - 1), -to.signBit()), to)
                  : apply(UMin, whole, to.allOnes()).as(to);
}

} // namespace

Value Value::to(Type other) const {
  return builder->convert(*this, other, false);
}

Value Value::signedTo(Type other) const {
  return builder->convert(*this, other, true);
}

Value Value::field(unsigned first, unsigned count) const {
  return (bits() >> first).to(integer(count));
}

Value Value::with(std::uint64_t bits) const {
  return builder->constant(type, bits);
}

std::optional<std::uint64_t> Value::constant() const {
  return builder->constantIn(name);
}

Value apply(Operation operation, Value a, Operand b, Operand c) {
  if (operation >= Equal && operation < FCompare && a.name.wide)
    return raw(operation, i1, operation >= SLess ? signExtendedInCell(a) : a,
               operation >= SLess ? signExtendedInCell(b.like(a)) : b.like(a));
  return operation < FCompare ? applyToIntegers(operation, a, b.like(a))
                              : applyToReals(operation, a, b.like(a), c.like(a));
}

Value compareReals(unsigned orders, Value a, Value b) {
  if (a.type.bits == 16)
    return compareReals(orders, a.to(f32), b.to(f32));
  return a.builder->compute(handlerOf(FCompare, a.name.wide), i1, {a, b}, orders);
}

Value select(Value condition, Value ifSo, Operand ifNot) {
  if (const auto known = condition.constant())
    return *known != 0 ? ifSo : ifNot.like(ifSo);
  return ifSo.builder->compute(handlerOf(Select, ifSo.name.wide), ifSo.type,
                               {condition, ifSo, ifNot.like(ifSo)}, 0, Flow::Select);
}

// clang-format off
Value operator+(Value a, Operand b) { return apply(a.type.isInteger() ? Add : FAdd, a, b); }
Value operator-(Value a, Operand b) { return apply(a.type.isInteger() ? Subtract : FSubtract, a, b); }
Value operator*(Value a, Operand b) { return apply(a.type.isInteger() ? Multiply : FMultiply, a, b); }
Value operator/(Value a, Operand b) { return apply(a.type.isInteger() ? UDivide : FDivide, a, b); }
Value operator&(Value a, Operand b) { return apply(And, a, b); }
Value operator|(Value a, Operand b) { return apply(Or, a, b); }
Value operator^(Value a, Operand b) { return apply(Xor, a, b); }
Value operator~(Value a) { return a ^ a.type.allOnes(); }
Value operator<<(Value a, Operand b) { return apply(ShiftLeft, a, b); }
Value operator>>(Value a, Operand b) { return apply(UShiftRight, a, b); }
Value isEqual(Value a, Operand b) { return apply(Equal, a, b); }
Value isLess(Value a, Operand b) { return apply(ULess, a, b); }
Value isNonZero(Value a) { return a.type == i1 ? a : apply(NotEqual, a, 0); }
Value isNegative(Value a) { return isLess(a.bits().with(a.type.signBit() - 1), a.bits()); }
// clang-format on

Value Builder::convert(Value from, Type to, bool isSigned, std::optional<Rounding> rounding) {
  if (from.type == to)
    return from;
  if (to.isInteger())
    return from.type.isInteger()
               ? resize(from, to, isSigned)
               : toInteger(from, to, isSigned, rounding.value_or(Rounding::TowardZero));
  const bool ofInteger = from.type.isInteger();
  if (!ofInteger && from.type.bits == 16 && to != f32)
    return convert(from.to(f32), to, false, rounding);
  if (const Rounding way = rounding.value_or(Rounding::NearestEven);
      way != Rounding::NearestEven || (ofInteger && to == bf16))
    return eachLane(to, {from}, [type = from.type, to, isSigned, way](const Lane& x) {
      return launch::bitsOf(!type.isInteger() ? launch::realOf(x[0], type)
                            : isSigned ? static_cast<long double>(launch::signedOf(x[0], type))
                                       : static_cast<long double>(x[0]),
                            to, way);
    });
  // A float holds every integer that is finite as a half.
  if (to.bits == 16 && from.type != f32)
    return (ofInteger ? convert(from, f32, isSigned) : narrowedToOdd(from)).to(to);
  if (ofInteger)
    from = convert(from, cellOf(from.type), isSigned);
  return compute(converterOf(from.type, to, isSigned), to, {from});
}

Values Builder::repack(std::span<const Value> values, std::span<const Type> types) {
  Values made;
  auto source = values.begin();
  unsigned taken = 0;
  for (const Type type : types) {
    Value sum = constant(integer(type.bits), 0);
    for (unsigned filled = 0; filled < type.bits && source != values.end();) {
      const unsigned count = std::min(type.bits - filled, source->type.bits - taken);
      sum = sum | source->field(taken, count).to(sum.type) << filled;
      filled += count;
      taken = (taken + count) % source->type.bits;
      source += taken == 0 ? 1 : 0;
    }
    made.push_back(sum.as(type));
  }
  return made;
}

Values Builder::split(Value value, Type part) {
  return repack({&value, 1}, std::vector(value.type.bits / part.bits, part));
}

Value Builder::join(std::span<const Value> parts) {
  return repack(parts, std::array{integer(parts.size() * parts.front().type.bits)}).front();
}

Value Builder::rounded(Rounding rounding, const std::function<Value()>& build) {
  if (rounding == Rounding::NearestEven)
    return build();
  add({.run = setRounding, .number = static_cast<std::uint64_t>(rounding)}, Effect::Acts);
  const Value made = build();
  add({setRounding}, Effect::Acts);
  return made;
}

Value Builder::library(LibraryFunction function, std::span<const Value> operands) {
  const Type type = operands.front().type;
  const Type computed = type == f32 ? f32 : f64;
  const auto operand = [&](std::size_t place) {
    return place < operands.size() ? operands[place].signedTo(computed) : Value();
  };
  return compute(handlerOf(Library, computed == f64), computed,
                 {operand(0), operand(1), operand(2)}, std::bit_cast<std::uint64_t>(function))
      .to(type);
}

} // namespace lanescope::simulator
