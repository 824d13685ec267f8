#include "core/simulator/Doubts.h"

#include "core/simulator/Touches.h"

namespace lanescope::simulator {
namespace {

using std::uint64_t;
using Cause = Doubt::Cause;

uint64_t allOf(unsigned bits) {
  return launch::integer(bits).allOnes();
}

/// The one that is worth a finding, with the given bits.
Doubt blamed(Doubt one, Doubt other, uint64_t bits) {
  Doubt made = one.bits != 0 && (one.cause != Cause::Excused || other.bits == 0) ? one : other;
  made.bits = bits;
  return made;
}

/// Whether no choice of the doubtful bits changes which is the lesser.
bool isOrderSure(uint64_t a, uint64_t doubtOfA, uint64_t b, uint64_t doubtOfB) {
  return (a | doubtOfA) < (b & ~doubtOfB) || (b | doubtOfB) < (a & ~doubtOfA);
}

Doubt doubtOfResult(const Wave& wave, const Op& op, Flow flow, unsigned lane) {
  const Doubt a = doubtOf(wave, op, op.in[0], lane);
  const Doubt b = doubtOf(wave, op, op.in[1], lane);
  const uint64_t x = wave.get(op.in[0], lane);
  const uint64_t y = wave.get(op.in[1], lane);
  const Type cell = op.in[0].wide ? launch::i64 : launch::i32;
  const uint64_t either = a.bits | b.bits;
  const uint64_t all = ~uint64_t{0};
  switch (flow) {
  case Flow::Copy:
  case Flow::Xor:
    return blamed(a, b, either);
  case Flow::SignExtend:
    return blamed(a, b, launch::signedOf(a.bits, cell));
  case Flow::Freeze:
    return {a.bits};
  case Flow::Select: {
    const Doubt c = doubtOf(wave, op, op.in[2], lane);
    return a.bits != 0 ? blamed(a, {}, (y ^ wave.get(op.in[2], lane)) == 0 ? b.bits | c.bits : all)
           : x != 0    ? b
                       : c;
  }
  case Flow::And:
    return blamed(a, b, either & (x | a.bits) & (y | b.bits));
  case Flow::Or:
    return blamed(a, b, either & (~x | a.bits) & (~y | b.bits));
  case Flow::Carries:
    return blamed(a, b, either | -either);
  case Flow::ShiftLeft:
  case Flow::UShiftRight:
  case Flow::SShiftRight:
    return blamed(b, a,
                  b.bits != 0                 ? all
                  : y >= cell.bits            ? 0
                  : flow == Flow::ShiftLeft   ? a.bits << y
                  : flow == Flow::UShiftRight ? a.bits >> y
                                              : launch::signedOf(a.bits, cell) >> y);
  case Flow::Equality:
    return blamed(a, b, ((x ^ y) & ~either) != 0 ? 0 : all);
  case Flow::UOrder:
  case Flow::SOrder: {
    const uint64_t flip = flow == Flow::SOrder ? cell.signBit() : 0;
    return blamed(a, b, isOrderSure(x ^ flip, a.bits, y ^ flip, b.bits) ? 0 : all);
  }
  default:
    return blamed(blamed(a, b, either), doubtOf(wave, op, op.in[2], lane), all);
  }
}

/// For the flows in which a lane's result comes of other lanes' operands.
void spreadAcross(Wave& wave, const Op& op, Flow flow) {
  const Mask doubtful = doubtfulLanes(wave, op.in[0]) & wave.active;
  std::array<Doubt, widestWave> made{};
  for (const unsigned lane : LanesOf(doubtful != 0 ? wave.active : 0))
    if (flow == Flow::Ballot)
      made[lane] = blamed(doubtOf(wave, op, op.in[0], std::countr_zero(doubtful)), {}, doubtful);
    else if (const unsigned source = wave.get(op.in[1], lane) % wave.width;
             (doubtful >> source & 1) != 0)
      made[lane] = doubtOf(wave, op, op.in[0], source);
  for (const unsigned lane : LanesOf(wave.active))
    setDoubt(wave, *wave.frame, op.result, lane, made[lane]);
}

[[gnu::noinline]] void spread(Wave& wave, const Op& op, const Traits& traits, Mask doubtful) {
  if (traits.flow == Flow::Ballot || traits.flow == Flow::ReadLane)
    return spreadAcross(wave, op, traits.flow);
  for (const unsigned lane : LanesOf(doubtful)) {
    Doubt doubt = doubtOfResult(wave, op, traits.flow, lane);
    doubt.bits &= allOf(traits.bits);
    setDoubt(wave, *wave.frame, op.result, lane, doubt);
  }
  trust(wave, *wave.frame, op.result, wave.active & ~doubtful);
}

void spreadThroughRoutine(Wave& wave, const Op& op, const Traits& traits) {
  const Operands& operands = wave.program.operands[op.index];
  for (const Register result : operands.out) {
    trust(wave, *wave.frame, result, wave.active);
    for (const Register operand :
         traits.flow == Flow::PureRoutine ? std::span(operands.in) : std::span<const Register>())
      for (const unsigned lane : LanesOf(doubtfulLanes(wave, operand) & wave.active))
        setDoubt(wave, *wave.frame, result, lane,
                 blamed(doubtOf(wave, op, operand, lane), {}, allOf(traits.bits)));
  }
}

const char* wordsFor(Cause cause) {
  switch (cause) {
  case Cause::Unwritten:
    return "a value from memory that nothing has written";
  case Cause::Undefined:
    return "a variable that was never given a value";
  case Cause::AbsentLane:
    return "a value that was read from a lane that did not take part";
  case Cause::Overflow:
    return "the result of arithmetic that overflowed, which the IR promises it does not";
  case Cause::WideShift:
    return "the result of a shift by all of a number's bits or more, which is poison";
  case Cause::DivisionByZero:
    return "the result of a division by zero";
  case Cause::OutOfRange:
    return "a value outside the range that the IR promises for it";
  default:
    return "poison, which the IR promises is never used so";
  }
}

} // namespace

Doubt doubtOf(const Wave& wave, const Op& op, Register name, unsigned lane) {
  if ((doubtfulLanes(wave, name) >> lane & 1) == 0)
    return {};
  const std::size_t row = name.place >> wave.rowShift;
  Doubt doubt = wave.doubtfulRows(name).details[name.constant ? row : row * wave.width + lane];
  doubt.origin = name.constant ? op.site : doubt.origin;
  return doubt;
}

void setDoubt(const Wave& wave, Frame& frame, Register name, unsigned lane, Doubt doubt) {
  if (doubt.bits == 0)
    return trust(wave, frame, name, Mask{1} << lane);
  const std::size_t row = name.place >> wave.rowShift;
  std::vector<Doubt>& details = frame.doubts.details;
  details.resize(std::max(details.size(), (row + 1) * wave.width));
  frame.doubts.lanes[row] |= Mask{1} << lane;
  details[row * wave.width + lane] = doubt;
}

void reportDoubt(Wave& wave, const Op& op, unsigned lane, Doubt doubt, const char* use) {
  using enum launch::FindingKind;
  if (doubt.cause == Cause::Excused)
    return;
  const auto kind = doubt.cause >= Cause::Poison       ? BrokenPromise
                    : doubt.cause == Cause::AbsentLane ? AbsentLane
                                                       : Uninitialised;
  if (launch::Finding* const first = wave.worker.report(
          wave, op, lane, kind, [&] { return std::string(use) + ' ' + wordsFor(doubt.cause); });
      first && doubt.origin != op.site) {
    // The value may have come from another lane, at a moment that is not kept.
    first->other = {{wave.program.placeOf(doubt.origin)}, first->at.block, first->at.thread};
    for (const Frame* frame = wave.frame; frame->call && first->other->stack.size() < 2;
         frame = frame->caller)
      if (wave.program.sites[op.site].function == wave.program.sites[doubt.origin].function)
        first->other->stack.push_back(wave.program.placeOf(frame->call->site));
  }
}

void demandTrust(Wave& wave, const Op& op, Register name, const char* use) {
  for (const unsigned lane : LanesOf(doubtfulLanes(wave, name) & wave.active))
    reportDoubt(wave, op, lane, doubtOf(wave, op, name, lane), use);
}

void runChecked(Wave& wave, const Op* op) {
  const Op* const ops = wave.program.ops.data();
  const Traits* const all = wave.program.traits.data();
  do {
    if (const Traits& traits = all[op - ops]; traits.flow == Flow::None) {
    } else if (traits.flow < Flow::PureRoutine) {
      if (const Mask doubtful = (doubtfulLanes(wave, op->in[0]) | doubtfulLanes(wave, op->in[1]) |
                                 doubtfulLanes(wave, op->in[2])) &
                                wave.active)
        spread(wave, *op, traits, doubtful);
      else
        trust(wave, *wave.frame, op->result, wave.active);
    } else if (traits.flow > Flow::Branch) {
      checkAccess(wave, *op, traits);
    } else if (traits.flow == Flow::Branch) {
      demandTrust(wave, *op, op->in[0], "branches on");
    } else {
      spreadThroughRoutine(wave, *op, traits);
    }
    op = op->run(wave, *op);
  } while (op);
}

} // namespace lanescope::simulator
