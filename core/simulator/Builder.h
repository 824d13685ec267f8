// Writes ops in terms of typed values, for any width and kind of number:
//
//   const Value word = b.load(at, i32);
//   b.store(at, select(word == 0, b.laneId(), word >> 1));
//
// The operators on values add ops too. On integers they are unsigned.
#pragma once

#include "core/simulator/Arithmetic.h"
#include "core/simulator/Assembler.h"
#include "core/simulator/Control.h"
#include "core/simulator/Meetings.h"
#include "core/simulator/Observer.h"

#include <stdexcept>

namespace lanescope::simulator {

using launch::bf16, launch::f16, launch::f32, launch::f64, launch::i1, launch::i16, launch::i32,
    launch::i64, launch::i8, launch::integer, launch::Rounding;

class Builder;

/// Names what the simulator lacks. Whoever catches it has lanes refuse that, if they reach it.
class NotModelled : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Value {
  /// The same bits, as a type of the same size.
  Value as(Type other) const { return {builder, name, other}; }
  Value bits() const { return as(integer(type.bits)); }
  /// As a number of another type.
  Value to(Type other) const;
  Value signedTo(Type other) const;
  /// Some of its bits.
  Value field(unsigned first, unsigned count) const;
  /// A constant of its type, with those bits.
  Value with(std::uint64_t bits) const;
  /// Unset unless it is one for all lanes, and known before the launch.
  std::optional<std::uint64_t> constant() const;

  Builder* builder = nullptr;
  Register name;
  Type type;
};
using Values = std::vector<Value>;

/// Of the other operand's type.
class Operand {
public:
  Operand(Value value) : value_(value) {}
  Operand(std::integral auto bits) : bits_(bits) {}

  Value like(Value other) const { return value_.builder ? value_ : other.with(bits_); }

private:
  Value value_;
  std::uint64_t bits_ = 0;
};

/// Both operands have one type.
Value apply(Operation operation, Value a, Operand b = 0, Operand c = 0);
/// `orders` are those of Order.
Value compareReals(unsigned orders, Value a, Value b);
Value select(Value condition, Value ifSo, Operand ifNot);
Value operator+(Value a, Operand b);
Value operator-(Value a, Operand b);
Value operator*(Value a, Operand b);
Value operator/(Value a, Operand b);
Value operator&(Value a, Operand b);
Value operator|(Value a, Operand b);
Value operator^(Value a, Operand b);
Value operator~(Value a);
Value operator<<(Value a, Operand b);
Value operator>>(Value a, Operand b);
Value isEqual(Value a, Operand b);
Value isLess(Value a, Operand b);
Value isNonZero(Value a);
/// Of an integer or a real, whether its sign bit is set.
Value isNegative(Value a);

/// Where a pointer of some address space points.
struct Location {
  Location operator+(std::int64_t bytes) const {
    return {pointer, window, offset + bytes, inFrame, isConstant, manner};
  }
  /// As a generic pointer.
  Value address() const;

  Value pointer;
  /// 0 for a generic or global pointer.
  Address window = 0;
  std::int64_t offset = 0;
  /// Where in the frame's private memory the pointer is known to point, with every access in
  /// bounds.
  std::optional<std::uint32_t> inFrame;
  /// Constant memory and a kernel's arguments, of which observers are not told.
  bool isConstant = false;
  Manner manner;
};

/// One lane of a routine's wave.
struct Lane {
  std::uint64_t operator[](std::size_t operand) const;
  std::size_t size() const { return operands.in.size(); }
  void give(std::uint64_t bits, std::size_t result = 0) const;

  Wave& wave;
  const Op& op;
  const Operands& operands;
  unsigned number = 0;
};

class Builder : public Assembler {
public:
  using Assembler::Assembler;
  using Routine = decltype(Operands::routine);

  Value fresh(Type type) { return {this, newRegister(type.bits > 32), type}; }
  Values fresh(std::span<const Type> types);
  Value constant(Type type, std::uint64_t bits);
  Value real(Type type, double number) { return constant(type, launch::bitsOf(number, type)); }
  /// A constant for each lane.
  Value table(Type type, const std::function<std::uint64_t(unsigned lane)>& bitsOf);
  /// From that offset in the launch's segment.
  Value setting(std::uint32_t offset, Type type);
  /// From that offset in its LaunchFacts.
  Value fact(std::size_t offset, Type type = i32);
  /// Of that offset in its LaunchFacts.
  Value addressOfFact(std::size_t offset);
  Value laneId();
  Value threadId(unsigned axis);
  /// From that offset in BlockIds.
  Value blockId(std::size_t offset);

  /// A pure op.
  Value compute(Handler handler, Type type, std::initializer_list<Value> operands,
                std::uint64_t number = 0, Flow flow = Flow::Mixes);
  void assign(Value to, Value from);
  /// Zero, which a checked program does not trust.
  Value doubtful(Type type, Doubt::Cause cause) {
    return {this, doubtfulRegister(type, cause), type};
  }
  /// The same, of which nothing is found any more.
  Value frozen(Value value);
  /// To an integer, a real is rounded toward zero unless told otherwise.
  Value convert(Value from, Type to, bool isSigned, std::optional<Rounding> rounding = {});
  /// The same bits, the first value's lowest, cut up another way.
  Values repack(std::span<const Value> values, std::span<const Type> types);
  Values split(Value value, Type part);
  Value join(std::span<const Value> parts);
  /// `build` adds the arithmetic of floats and doubles that is to be rounded so.
  Value rounded(Rounding rounding, const std::function<Value()>& build);
  Value library(LibraryFunction function, std::span<const Value> operands);

  Value load(const Location& at, Type type);
  void store(const Location& at, Value value);
  /// Before the loads or stores that make up one instruction's access.
  void announce(const Location& at, Access::Kind kind, unsigned bytes);
  /// These give the old value.
  Value atomic(const Location& at, Combination combination, Value operand);
  Value compareExchange(const Location& at, Value expected, Value stored);
  /// After a read of what others may change while the lane waits for it.
  void poll(const Location& at, Value seen);
  Value frameAddress(std::uint32_t offset, Type pointer, Address window);

  /// `more` is the lane to read, for a shuffle.
  Value meet(Meeting meeting, Type type, Value mask, Value value, Value more = {});
  Value reduce(Combination combination, Value mask, Value value);
  /// Of the active lanes, as 64 bits.
  Value ballot(Value vote);
  /// What that lane holds, active or not.
  Value readLane(Value value, Value lane);
  /// `threads` is 0 for all.
  void arrive(Value barrier, Value threads, Value vote, Arrival arrival);
  void await(Value barrier);
  /// One that releases. Memory is changed at once and in order, so only observers care.
  void fence(bool reachesOtherBlocks);
  /// Tells observers that the active lanes have waited for one another.
  void noteMeeting();
  void endLanes();

  /// The ops that `build` adds run only for lanes whose condition is 1. In the others, the values
  /// that it returns mean nothing.
  Values where(Value condition, const std::function<Values()>& build);

  Values routine(std::span<const Type> results, std::span<const Value> operands, Effect effect,
                 Routine work);
  Values eachLane(std::span<const Type> results, std::span<const Value> operands,
                  std::function<void(const Lane&)> work);
  /// For a pure function, whose result is cut to its type.
  Value eachLane(Type result, const Values& operands,
                 std::function<std::uint64_t(const Lane&)> work);
  /// A lane that gets here ends the launch, since `what` is not modelled.
  void refuse(const std::string& what);

private:
  Op accessOp(Handler handler, const Location& at);

  std::map<std::pair<std::uint32_t, unsigned>, Register> settings_;
  std::optional<Value> laneId_;
};

std::vector<Register> registersOf(std::span<const Value> values);

} // namespace lanescope::simulator
