#include "core/simulator/Control.h"

#include "core/simulator/Doubts.h"
#include "core/simulator/Vectors.h"
#include "core/simulator/Worker.h"

#include <algorithm>

namespace lanescope::simulator {
namespace {

[[gnu::always_inline]] inline const Op* ballot(Wave& wave, const Op& op) {
  fill(wave, wave.row<Mask>(op.result),
       [lanes = lanesWith(wave, op.in[0])](std::size_t) { return lanes; });
  return &op + 1;
}

[[gnu::always_inline]] inline const Op* branch(Wave& wave, const Op& op) {
  const Mask taken = lanesWith(wave, op.in[0]);
  if (taken == 0 || taken == wave.active)
    return wave.jump(&op + op.targets[taken == 0 ? 1 : 0]);
  if (!wave.worker.observed.empty())
    wave.worker.observed[op.site].differed = true;
  const int earlier = op.targets[0] < op.targets[1] ? 0 : 1;
  const Mask going = earlier == 0 ? taken : wave.active & ~taken;
  wave.stand(&op + op.targets[1 - earlier], wave.active & ~going);
  wave.active = going;
  return wave.jump(&op + op.targets[earlier]);
}

/// From the running frame to another.
void pass(const Wave& wave, const Op& op, std::span<const Register> from, Frame& frame,
          std::span<const Register> to, Mask lanes) {
  for (std::size_t i = 0; i < to.size(); ++i) {
    const std::size_t cell = to[i].wide ? 8 : 4;
    std::byte* const target = frame.registers.data() + to[i].place;
    const auto* const source = wave.row<std::byte>(from[i]);
    if (lanes == wave.live)
      std::memcpy(target, source, cell * wave.width);
    else if (to[i].wide)
      for (const unsigned lane : LanesOf(lanes))
        std::memcpy(target + lane * cell, source + lane * cell, 8);
    else
      for (const unsigned lane : LanesOf(lanes))
        std::memcpy(target + lane * cell, source + lane * cell, 4);
    if (!wave.program.isChecked())
      continue;
    trust(wave, frame, to[i], lanes);
    for (const unsigned lane : LanesOf(lanes & doubtfulLanes(wave, from[i])))
      setDoubt(wave, frame, to[i], lane, doubtOf(wave, op, from[i], lane));
  }
}

void callWith(Wave& wave, const Op& op, const Function& callee, Mask lanes) {
  pass(wave, op, wave.program.operands[op.index].in, wave.call(op, callee, lanes),
       callee.parameters, lanes);
}

/// Whether the values fit the registers that are to take them.
bool fit(std::span<const Register> values, std::span<const Register> takers) {
  return values.size() >= takers.size() && std::ranges::equal(values.first(takers.size()), takers,
                                                              {}, &Register::wide, &Register::wide);
}

unsigned barrierOf(Wave& wave, const Op& op) {
  const std::uint64_t barrier = wave.get(op.in[0], wave.firstLane());
  if (barrier >= barrierCount)
    wave.worker.fail(wave, op, Trouble::Trap,
                     "uses barrier " + std::to_string(barrier) + ", and a block has 16");
  return barrier;
}

[[gnu::always_inline]] inline const Op* threadId(Wave& wave, const Op& op) {
  fill(wave, wave.row<std::uint32_t>(op.result),
       [ids = wave.threadIds[op.number].data()](std::size_t lane) { return ids[lane]; });
  return &op + 1;
}

[[gnu::always_inline]] inline const Op* blockId(Wave& wave, const Op& op) {
  std::uint32_t id = 0;
  std::memcpy(&id, reinterpret_cast<const std::byte*>(&wave.block.ids) + op.number, sizeof id);
  fill(wave, wave.row<std::uint32_t>(op.result), [id](std::size_t) { return id; });
  return &op + 1;
}

[[gnu::always_inline]] inline const Op* count(Wave& wave, const Op& op) {
  launch::Counts& counts = wave.worker.counts;
  counts.waveInstructions += op.number;
  counts.laneInstructions += op.number * std::popcount(wave.active);
  ++wave.clock;
  for (std::size_t i = 0; i < op.number && !wave.worker.observed.empty(); ++i) {
    launch::Counts& own = wave.worker.observed[op.site + i].counts;
    ++own.waveInstructions;
    own.laneInstructions += std::popcount(wave.active);
  }
  return &op + 1;
}

} // namespace

const Op* runJump(Wave& wave, const Op& op) {
  return wave.jump(&op + op.targets[0]);
}

const Op* runRepeat(Wave& wave, const Op& op) {
  return wave.repeat(&op + op.targets[0]);
}

Handler branchHandler() {
  return vectorised<branch>();
}

Handler countHandler() {
  return vectorised<count>();
}

const Op* runCall(Wave& wave, const Op& op) {
  callWith(wave, op, wave.program.functions[op.number], wave.active);
  return nullptr;
}

const Op* runIndirectCall(Wave& wave, const Op& op) {
  const auto callable = std::span(wave.program.functions).subspan(1);
  while (wave.active != 0) {
    const Address address = wave.get(op.in[0], wave.firstLane());
    const auto callee = std::ranges::find(callable, address, &Function::address);
    if (callee == callable.end() || !fit(wave.program.operands[op.index].in, callee->parameters))
      wave.worker.fail(wave, op, Trouble::IllegalAddress,
                       "calls a pointer that is no device function of that type");
    Mask lanes = 0;
    for (const unsigned lane : LanesOf(wave.active))
      lanes |= Mask{wave.get(op.in[0], lane) == address} << lane;
    callWith(wave, op, *callee, lanes);
    wave.active &= ~lanes;
  }
  return nullptr;
}

const Op* runReturn(Wave& wave, const Op& op) {
  if (const Frame& frame = *wave.frame; frame.caller) {
    const std::vector<Register>& values = wave.program.operands[op.index].in;
    const std::vector<Register>& takers = wave.program.operands[frame.call->index].out;
    if (!fit(values, takers))
      wave.worker.fail(wave, op, Trouble::Trap, "returns another type than its caller expects");
    pass(wave, op, values, *frame.caller, takers, wave.active);
  }
  return wave.leaveFunction(op);
}

const Op* runRoutine(Wave& wave, const Op& op) {
  const Operands& operands = wave.program.operands[op.index];
  operands.routine(wave, op, operands);
  return &op + 1;
}

const Op* runEnd(Wave& wave, const Op& op) {
  return wave.end(op);
}

const Op* runArrive(Wave& wave, const Op& op) {
  const unsigned barrier = barrierOf(wave, op);
  if (!op.in[2].constant || wave.get(op.in[2], 0) != 0)
    for (const unsigned lane : LanesOf(wave.active))
      wave.block.barrier(barrier).votes += wave.get(op.in[2], lane);
  const std::uint64_t threads = wave.get(op.in[1], wave.firstLane());
  const auto arrival = static_cast<Arrival>(op.number);
  const Mask lanes = arrival == Arrival::ForWholeWave ? wave.live : wave.active;
  wave.tell(op,
            {Event::Kind::Arrive, lanes, barrier, arrival != Arrival::Anywhere && threads == 0});
  wave.arrive(barrier, lanes, (threads + wave.width - 1) >> std::countr_zero(wave.width));
  return &op + 1;
}

const Op* runAwait(Wave& wave, const Op& op) {
  return wave.await(op, barrierOf(wave, op));
}

const Op* runEvent(Wave& wave, const Op& op) {
  wave.tell(op, {static_cast<Event::Kind>(op.index), wave.active, 0, op.number != 0});
  return &op + 1;
}

Handler ballotHandler() {
  return vectorised<ballot>();
}

const Op* runReadLane(Wave& wave, const Op& op) {
  const auto* const sources = wave.row<std::uint32_t>(op.in[1]);
  for (const unsigned lane : LanesOf(wave.active))
    wave.set(op.result, lane, wave.get(op.in[0], sources[lane] & (wave.width - 1)));
  return &op + 1;
}

const Op* runWholeWave(Wave& wave, const Op& op) {
  wave.setAside = std::exchange(wave.active, wave.everyLane());
  return &op + 1;
}

const Op* runActiveLanes(Wave& wave, const Op& op) {
  wave.active = wave.setAside;
  return &op + 1;
}

Handler threadIdHandler() {
  return vectorised<threadId>();
}

Handler blockIdHandler() {
  return vectorised<blockId>();
}

} // namespace lanescope::simulator
