#include "core/simulator/Meetings.h"

#include "core/simulator/Doubts.h"

#include <cmath>

namespace lanescope::simulator {
namespace {

template <typename Real>
Real combineReals(Combination combination, Real old, Real operand) {
  using enum Combination;
  if (combination == Add || combination == Subtract)
    return combination == Add ? old + operand : old - operand;
  if (std::isnan(old) || std::isnan(operand))
    return combination == Maximum || combination == Minimum ? old + operand
           : std::isnan(old)                                ? operand
                                                            : old;
  const bool less = old < operand || (old == operand && std::signbit(old));
  return less == (combination == Min || combination == Minimum) ? old : operand;
}

std::uint64_t combineIntegers(Combination combination, Type type, std::uint64_t old,
                              std::uint64_t operand) {
  using enum Combination;
  switch (combination) {
  case Add:
    return old + operand;
  case Subtract:
    return old - operand;
  case And:
    return old & operand;
  case Nand:
    return ~(old & operand);
  case Or:
    return old | operand;
  case Xor:
    return old ^ operand;
  case Max:
  case Min:
    return (launch::signedOf(old, type) < launch::signedOf(operand, type)) == (combination == Min)
               ? old
               : operand;
  case UnsignedMax:
    return std::max(old, operand);
  case UnsignedMin:
    return std::min(old, operand);
  case Increment:
    return old >= operand ? 0 : old + 1;
  case Decrement:
    return old == 0 || old > operand ? operand : old - 1;
  case SubtractIfLess:
    return old >= operand ? old - operand : old;
  case SubtractToZero:
    return old >= operand ? old - operand : 0;
  default:
    return operand;
  }
}

/// What `lane` gets from those of `among`.
std::uint64_t resultOf(const Wave& wave, const Op& op, unsigned lane, Mask among) {
  std::uint64_t result = 0;
  if (static_cast<Meeting>(op.index) == Meeting::Reduce) {
    const Combiner combine = combinerOf(op.number);
    result = wave.brought[among == 0 ? lane : std::countr_zero(among)];
    for (const unsigned other : LanesOf(among & (among - 1)))
      result = combine(result, wave.brought[other]);
    return result;
  }
  const bool matches = static_cast<Meeting>(op.index) == Meeting::Match;
  for (unsigned other = 0; other < wave.width; ++other)
    result |= Mask{wave.brought[other] == (matches ? wave.brought[lane] : 1)} << other;
  return result & among;
}

/// A vote or a match is doubtful only in the bits of lanes that brought a doubt.
void passDoubts(Wave& wave, const Op& op, Mask present) {
  const auto kind = static_cast<Meeting>(op.index);
  const std::uint64_t all =
      launch::integer(wave.program.traits[&op - wave.program.ops.data()].bits).allOnes();
  Mask doubtful = 0;
  for (const unsigned lane : LanesOf(present))
    doubtful |= Mask{wave.broughtDoubts[lane].bits != 0} << lane;
  for (const unsigned lane : LanesOf(wave.active)) {
    Doubt doubt;
    if (kind == Meeting::Shuffle) {
      const unsigned source = wave.get(op.in[2], lane) % wave.width;
      doubt = (present >> source & 1) != 0 ? wave.broughtDoubts[source]
                                           : Doubt{all, op.site, Doubt::Cause::AbsentLane};
    } else if (const Mask among = doubtful & wave.get(op.in[0], lane)) {
      doubt = wave.broughtDoubts[std::countr_zero(among)];
      doubt.bits = kind == Meeting::Reduce ? all : among;
    }
    setDoubt(wave, *wave.frame, op.result, lane, doubt);
  }
}

} // namespace

std::uint64_t Combiner::operator()(std::uint64_t old, std::uint64_t operand) const {
  if (type.isInteger() || combination == Combination::Exchange)
    return combineIntegers(combination, type, old, operand) & type.allOnes();
  if (type == launch::f32)
    return std::bit_cast<std::uint32_t>(
        combineReals(combination, std::bit_cast<float>(static_cast<std::uint32_t>(old)),
                     std::bit_cast<float>(static_cast<std::uint32_t>(operand))));
  return launch::bitsOf(
      combineReals(combination, launch::realOf(old, type), launch::realOf(operand, type)), type);
}

std::uint64_t numberOf(Combiner combiner) {
  return static_cast<unsigned>(combiner.combination) |
         static_cast<unsigned>(combiner.type.kind) << 8 | combiner.type.bits << 16;
}

Combiner combinerOf(std::uint64_t number) {
  return {static_cast<Combination>(number & 0xff),
          {static_cast<Type::Kind>(number >> 8 & 0xff), static_cast<unsigned>(number >> 16)}};
}

const Op* runMeeting(Wave& wave, const Op& op) {
  Mask awaited = 0;
  for (const unsigned lane : LanesOf(wave.active)) {
    awaited |= wave.get(op.in[0], lane);
    wave.brought[lane] = wave.get(op.in[1], lane);
  }
  for (const unsigned lane : LanesOf(wave.program.isChecked() ? wave.active : 0))
    wave.broughtDoubts[lane] = doubtOf(wave, op, op.in[1], lane);
  return wave.meet(op, awaited);
}

void finishMeeting(Wave& wave, const Op& op, Mask present) {
  const auto kind = static_cast<Meeting>(op.index);
  wave.tell(op, {Event::Kind::Meet, wave.active});
  if (kind == Meeting::Sync)
    return;
  if (wave.program.isChecked())
    passDoubts(wave, op, present);
  if (kind == Meeting::Shuffle) {
    const auto* const sources = wave.row<std::uint32_t>(op.in[2]);
    for (const unsigned lane : LanesOf(wave.active)) {
      const unsigned source = sources[lane] & (wave.width - 1);
      wave.set(op.result, lane, (present >> source & 1) != 0 ? wave.brought[source] : 0);
    }
    return;
  }
  std::optional<Mask> known;
  std::uint64_t result = 0;
  for (const unsigned lane : LanesOf(wave.active)) {
    if (const Mask among = wave.get(op.in[0], lane) & present;
        std::exchange(known, among) != among || kind == Meeting::Match)
      result = resultOf(wave, op, lane, among);
    wave.set(op.result, lane, result);
  }
}

} // namespace lanescope::simulator
