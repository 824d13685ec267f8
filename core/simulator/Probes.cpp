#include "core/simulator/Probes.h"

#include "core/simulator/Control.h"
#include "core/simulator/Doubts.h"
#include "core/simulator/Vectors.h"

namespace lanescope::simulator {
namespace {

using std::uint32_t;
using std::uint64_t;
constexpr Traits probe{Flow::None};

/// The result is the op's third operand. A doubt that it has already stays.
[[gnu::noinline]] void poison(Wave& wave, const Op& op, Mask lanes) {
  for (const unsigned lane : LanesOf(lanes & ~doubtfulLanes(wave, op.in[2])))
    setDoubt(wave, *wave.frame, op.in[2], lane,
             {launch::integer(op.index).allOnes(), op.site, static_cast<Doubt::Cause>(op.number)});
}

template <typename T, Operation What>
[[gnu::always_inline]] inline bool overflows(T a, T b, T made) {
  using U = std::make_unsigned_t<T>;
  if constexpr (What == Operation::Add)
    return std::is_signed_v<T> ? ((a ^ made) & (b ^ made)) < 0 : made < a;
  else if constexpr (What == Operation::Subtract)
    return std::is_signed_v<T> ? ((a ^ b) & (a ^ made)) < 0 : a < b;
  else if constexpr (What == Operation::ShiftLeft)
    return made >> (static_cast<U>(b) % (8 * sizeof(T))) != a;
  else if constexpr (sizeof(T) == 4)
    return static_cast<uint64_t>(a) * static_cast<uint64_t>(b) != static_cast<uint64_t>(made);
  else
    return __builtin_mul_overflow(a, b, &made);
}

template <typename T, Operation What>
[[gnu::always_inline]] inline const Op* overflow(Wave& wave, const Op& op) {
  if (const Mask lanes = lanesWhere(wave, [a = wave.row<T>(op.in[0]), b = wave.row<T>(op.in[1]),
                                           made = wave.row<T>(op.in[2])](std::size_t lane) {
        return overflows<T, What>(a[lane], b[lane], made[lane]);
      }))
    poison(wave, op, lanes);
  return &op + 1;
}

template <typename T>
Handler overflowHandler(Operation operation) {
  using enum Operation;
  return operation == Add        ? vectorised<overflow<T, Add>>()
         : operation == Subtract ? vectorised<overflow<T, Subtract>>()
         : operation == Multiply ? vectorised<overflow<T, Multiply>>()
                                 : vectorised<overflow<T, ShiftLeft>>();
}

[[gnu::always_inline]] inline const Op* poisonIf(Wave& wave, const Op& op) {
  if (const Mask lanes = lanesWith(wave, op.in[0]))
    poison(wave, op, lanes);
  return &op + 1;
}

/// Runs the routine only if a lane's first operand is 1.
[[gnu::always_inline]] inline const Op* runRoutineIf(Wave& wave, const Op& op) {
  return lanesWith(wave, op.in[0]) != 0 ? runRoutine(wave, op) : &op + 1;
}

[[gnu::noinline]] void reportUnlike(Wave& wave, const Op& op, unsigned first, Mask unlike) {
  const Type type{noteOf(op).kind, noteOf(op).bits};
  const auto held = [&](unsigned lane) { return launch::spell(wave.get(op.in[0], lane), type); };
  for (const unsigned lane : LanesOf(unlike))
    wave.worker.report(wave, op, lane, launch::FindingKind::NotUniform, [&] {
      return "computes " + held(lane) + " where lane " + std::to_string(first) +
             " of its wave computes " + held(first) + ", and LLVM calls that value uniform";
    });
  // What is made of it is no new finding.
  for (const unsigned lane : LanesOf(wave.active & ~doubtfulLanes(wave, op.in[0])))
    setDoubt(wave, *wave.frame, op.in[0], lane, {type.allOnes()});
}

template <typename T>
[[gnu::always_inline]] inline const Op* compare(Wave& wave, const Op& op) {
  const bool isUniform = op.index != 0;
  if (!isUniform && wave.worker.observed[op.site].differed)
    return &op + 1;
  const Mask lanes =
      wave.active & ~doubtfulLanes(wave, op.in[0]) & ~(isUniform ? wave.outOfStep : 0);
  if (lanes == 0)
    return &op + 1;
  const T* const row = wave.row<T>(op.in[0]);
  const unsigned first = std::countr_zero(lanes);
  const Mask unlike =
      lanes & lanesWhere(wave, [row, own = row[first]](std::size_t i) { return row[i] != own; });
  if (unlike != 0 && !wave.worker.observed.empty())
    wave.worker.observed[op.site].differed = true;
  if (unlike != 0 && isUniform)
    reportUnlike(wave, op, first, unlike);
  return &op + 1;
}

const Op* runNote(Wave& wave, const Op& op) {
  if (wave.watcher)
    wave.watcher->note(wave, op);
  return &op + 1;
}

uint64_t numberOf(Type type, std::size_t part, bool isPointer = false) {
  return std::bit_cast<uint32_t>(Note{static_cast<std::uint8_t>(type.bits), type.kind,
                                      static_cast<std::uint16_t>(part), isPointer});
}

void addPoison(Handler handler, Value a, Value b, Value result, Doubt::Cause cause) {
  if (!result.name.constant && result.name != a.name && result.name != b.name)
    result.builder->add({.run = handler,
                         .in = {a.name, b.name, result.name},
                         .number = static_cast<uint64_t>(cause),
                         .index = result.type.bits},
                        Builder::Effect::Acts, probe);
}

} // namespace

void poisonWhere(Value condition, Value result, Doubt::Cause cause) {
  addPoison(vectorised<poisonIf>(), condition, {}, result, cause);
}

void poisonOnOverflow(Operation operation, bool isSigned, Value a, Value b, Value result) {
  if (result.type == i32)
    addPoison((isSigned ? overflowHandler<std::int32_t> : overflowHandler<uint32_t>)(operation), a,
              b, result, Doubt::Cause::Overflow);
  else if (result.type == i64)
    addPoison((isSigned ? overflowHandler<std::int64_t> : overflowHandler<uint64_t>)(operation), a,
              b, result, Doubt::Cause::Overflow);
}

void reportWhere(Value broken, Value seen, std::function<std::string(uint64_t)> sentence) {
  broken.builder->add(
      {.run = vectorised<runRoutineIf>(), .in = {broken.name, seen.name}},
      {.routine =
           [sentence = std::move(sentence)](Wave& wave, const Op& op, const Operands&) {
             for (const unsigned lane :
                  LanesOf(lanesWith(wave, op.in[0]) & ~doubtfulLanes(wave, op.in[1])))
               wave.worker.report(wave, op, lane, launch::FindingKind::BrokenPromise,
                                  [&] { return sentence(wave.get(op.in[1], lane)); });
           }},
      Builder::Effect::Acts, probe);
}

void compareLanes(Value value, bool isUniform) {
  if (!value.name.constant || !(isUniform || value.constant()))
    value.builder->add(
        {.run = value.name.wide ? vectorised<compare<uint64_t>>() : vectorised<compare<uint32_t>>(),
         .in = {value.name},
         .number = numberOf(value.type, 0),
         .index = isUniform},
        Builder::Effect::Acts, probe);
}

void noteBeginning(Builder& builder) {
  builder.add({runNote}, Builder::Effect::Acts, probe);
}

void noteValues(std::span<const Value> values, bool arePointers) {
  for (std::size_t part = 0; const Value& value : values)
    value.builder->add(
        {.run = runNote, .in = {value.name}, .number = numberOf(value.type, part++, arePointers)},
        Builder::Effect::Acts, probe);
}

Note noteOf(const Op& op) {
  return std::bit_cast<Note>(static_cast<uint32_t>(op.number));
}

} // namespace lanescope::simulator
