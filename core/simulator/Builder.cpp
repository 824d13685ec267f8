#include "core/simulator/Builder.h"

#include "core/simulator/Accesses.h"
#include "core/simulator/Control.h"
#include "core/simulator/Worker.h"

#include <algorithm>

namespace lanescope::simulator {
namespace {

/// The powers of two, the largest first, that an access of so many bytes is made of.
std::vector<Type> partsOf(unsigned bytes) {
  std::vector<Type> parts;
  for (; bytes > 0; bytes -= std::bit_floor(bytes))
    parts.push_back(integer(8 * std::bit_floor(bytes)));
  return parts;
}

/// Nothing where it does not lie as the ops on a frame need it to.
std::optional<std::uint64_t> offsetInFrame(const Location& at, unsigned bytes) {
  const std::uint64_t offset = at.inFrame.value_or(0) + at.offset;
  return at.inFrame && offset % std::min(bytes, 4U) == 0 ? std::optional(offset) : std::nullopt;
}

Traits traitsOf(Flow flow, Type type, Manner manner = {}) {
  manner.isReal = !type.isInteger();
  return {flow, static_cast<std::uint8_t>(type.bits), manner};
}

Traits traitsOfAtomic(Flow flow, Type type, Manner manner) {
  manner.strength = Manner::Strength::Atomic;
  manner.content = Manner::Content::Word;
  return traitsOf(flow, type, manner);
}

std::uint64_t shiftOf(const Location& at) {
  return at.window + (at.pointer.name.wide ? at.offset : static_cast<std::uint32_t>(at.offset));
}

} // namespace

std::vector<Register> registersOf(std::span<const Value> values) {
  std::vector<Register> names(values.size());
  std::ranges::transform(values, names.begin(), &Value::name);
  return names;
}

Value Location::address() const {
  return (pointer + offset).to(i64) + window;
}

std::uint64_t Lane::operator[](std::size_t operand) const {
  return wave.get(operands.in[operand], number);
}

void Lane::give(std::uint64_t bits, std::size_t result) const {
  if (result < operands.out.size())
    wave.set(operands.out[result], number, bits);
}

Values Builder::fresh(std::span<const Type> types) {
  Values made;
  for (const Type type : types)
    made.push_back(fresh(type));
  return made;
}

Value Builder::constant(Type type, std::uint64_t bits) {
  return {this, constantRegister(bits & type.allOnes(), type.bits > 32), type};
}

Value Builder::table(Type type, const std::function<std::uint64_t(unsigned)>& bitsOf) {
  return {this,
          constantRow(type.bits > 32, [&](unsigned lane) { return bitsOf(lane) & type.allOnes(); }),
          type};
}

Value Builder::setting(std::uint32_t offset, Type type) {
  const auto [found, isNew] = settings_.try_emplace({offset, type.bytes()});
  if (isNew) {
    found->second = table(type, [](unsigned) { return 0; }).name;
    program().settings.push_back({found->second, offset, type.bytes()});
  }
  const Value whole{this, found->second, integer(8 * type.bytes())};
  return whole.to(integer(type.bits)).as(type);
}

Value Builder::fact(std::size_t offset, Type type) {
  return setting(factsOffset(program()) + offset, type);
}

Value Builder::addressOfFact(std::size_t offset) {
  return fact(offsetof(LaunchFacts, packet.arguments), i64) + (factsOffset(program()) + offset);
}

Value Builder::laneId() {
  if (!laneId_)
    laneId_ = table(i32, [](unsigned lane) { return lane; });
  return *laneId_;
}

Value Builder::threadId(unsigned axis) {
  return compute(threadIdHandler(), i32, {}, axis);
}

Value Builder::blockId(std::size_t offset) {
  return compute(blockIdHandler(), i32, {}, offset);
}

Value Builder::compute(Handler handler, Type type, std::initializer_list<Value> operands,
                       std::uint64_t number, Flow flow) {
  const Value result = fresh(type);
  Op op{.run = handler, .result = result.name, .number = number};
  std::ranges::transform(operands, op.in.begin(), &Value::name);
  add(op, Effect::Pure, traitsOf(flow, type));
  return result;
}

void Builder::assign(Value to, Value from) {
  add({handlerOf(Operation::Copy, to.name.wide), to.name, {from.name}}, Effect::Pure, {Flow::Copy});
}

Value Builder::frozen(Value value) {
  return program().isChecked() ? compute(handlerOf(Operation::Copy, value.name.wide), value.type,
                                         {value}, 0, Flow::Freeze)
                               : value;
}

Op Builder::accessOp(Handler handler, const Location& at) {
  return {.run = handler,
          .in = {at.pointer.name},
          .number = shiftOf(at),
          .index = program().accesses++};
}

Value Builder::load(const Location& at, Type type) {
  Values parts;
  for (unsigned done = 0; const Type part : partsOf(type.bytes())) {
    if (const auto offset = offsetInFrame(at + done, part.bytes())) {
      parts.push_back(compute(frameLoadHandler(part.bytes()), part, {}, *offset, Flow::FrameLoad));
    } else {
      Op op = accessOp(loadHandler(at.pointer.name.wide, part.bytes()), at + done);
      op.result = parts.emplace_back(fresh(part)).name;
      add(op, Effect::Acts, traitsOf(Flow::Load, part, at.manner));
    }
    done += part.bytes();
  }
  return repack(parts, {&type, 1}).front();
}

void Builder::store(const Location& at, Value value) {
  for (unsigned done = 0; const Value& part : repack({&value, 1}, partsOf(value.type.bytes()))) {
    const unsigned bytes = part.type.bytes();
    const auto offset = offsetInFrame(at + done, bytes);
    Op op = offset ? Op{.run = frameStoreHandler(bytes), .number = *offset}
                   : accessOp(storeHandler(at.pointer.name.wide, bytes), at + done);
    op.in[1] = part.name;
    add(op, Effect::Acts,
        traitsOf(offset ? Flow::FrameStore : Flow::Store,
                 value.type.isInteger() ? part.type : value.type, at.manner));
    done += bytes;
  }
}

void Builder::announce(const Location& at, Access::Kind kind, unsigned bytes) {
  if (program().isChecked() && !at.inFrame && !at.isConstant && bytes > 0)
    add({.run = announceHandler(at.pointer.name.wide),
         .in = {at.pointer.name},
         .number = shiftOf(at),
         .targets = {static_cast<std::int32_t>(kind), static_cast<std::int32_t>(bytes)}},
        Effect::Acts, {.flow = Flow::None, .manner = at.manner});
}

Value Builder::atomic(const Location& at, Combination combination, Value operand) {
  program().blocksInteract |= at.window == 0;
  announce(at, Access::Kind::Atomic, operand.type.bytes());
  const Value old = fresh(operand.type);
  Op op = accessOp(runAtomic, at);
  op.result = old.name;
  op.in[1] = operand.name;
  op.in[2] = constant(i32, numberOf({combination, operand.type})).name;
  add(op, Effect::Acts, traitsOfAtomic(Flow::Atomic, operand.type, at.manner));
  return old;
}

Value Builder::compareExchange(const Location& at, Value expected, Value stored) {
  announce(at, Access::Kind::Atomic, stored.type.bytes());
  const Value old = fresh(stored.type);
  Op op = accessOp(runCompareExchange, at);
  op.result = old.name;
  op.in[1] = expected.name;
  op.in[2] = stored.name;
  op.targets[0] = static_cast<std::int32_t>(stored.type.bytes());
  add(op, Effect::Acts, traitsOfAtomic(Flow::CompareExchange, stored.type, at.manner));
  poll(at, old);
  return old;
}

void Builder::poll(const Location& at, Value seen) {
  if (at.inFrame || at.window == privateWindow)
    return;
  program().blocksInteract |= at.window == 0;
  add({.run = runPoll, .in = {at.pointer.name, seen.name}, .number = shiftOf(at)}, Effect::Acts);
}

Value Builder::frameAddress(std::uint32_t offset, Type pointer, Address window) {
  return compute(frameAddressHandler(pointer.bits > 32), pointer, {},
                 privateWindow - window + offset);
}

Value Builder::meet(Meeting meeting, Type type, Value mask, Value value, Value more) {
  const Value result = fresh(type);
  add({.run = runMeeting,
       .result = result.name,
       .in = {mask.name, value.name, more.name},
       .index = static_cast<std::uint32_t>(meeting)},
      Effect::Acts, traitsOf(Flow::None, type));
  return result;
}

Value Builder::reduce(Combination combination, Value mask, Value value) {
  const Value result = fresh(value.type);
  add({.run = runMeeting,
       .result = result.name,
       .in = {mask.name, value.name},
       .number = numberOf({combination, value.type}),
       .index = static_cast<std::uint32_t>(Meeting::Reduce)},
      Effect::Acts, traitsOf(Flow::None, value.type));
  return result;
}

Value Builder::ballot(Value vote) {
  return compute(ballotHandler(), i64, {vote}, 0, Flow::Ballot);
}

Value Builder::readLane(Value value, Value lane) {
  const Value result = fresh(value.type);
  // Not pure, so that it never writes the row that it reads.
  add({runReadLane, result.name, {value.name, lane.name}}, Effect::Acts, {Flow::ReadLane});
  return result;
}

void Builder::arrive(Value barrier, Value threads, Value vote, Arrival arrival) {
  add({.run = runArrive,
       .in = {barrier.name, threads.name, vote.name},
       .number = static_cast<std::uint64_t>(arrival)},
      Effect::Acts);
}

void Builder::await(Value barrier) {
  add({.run = runAwait, .in = {barrier.name}}, Effect::Acts);
}

void Builder::fence(bool reachesOtherBlocks) {
  if (program().isChecked())
    add({.run = runEvent,
         .number = reachesOtherBlocks,
         .index = static_cast<std::uint32_t>(Event::Kind::Fence)},
        Effect::Acts);
}

void Builder::noteMeeting() {
  if (program().isChecked())
    add({.run = runEvent, .index = static_cast<std::uint32_t>(Event::Kind::Meet)}, Effect::Acts);
}

void Builder::endLanes() {
  add({runEnd}, Effect::Acts);
}

Values Builder::where(Value condition, const std::function<Values()>& build) {
  const Label inside = newLabel();
  const Label after = newLabel();
  addJump(branchHandler(), {inside, after}, condition.name);
  place(inside);
  Values made;
  std::exception_ptr refusal;
  try {
    made = build();
  } catch (const NotModelled&) {
    refusal = std::current_exception();
  }
  addJump(runJump, {after});
  place(after);
  if (refusal)
    std::rethrow_exception(refusal);
  return made;
}

Values Builder::routine(std::span<const Type> results, std::span<const Value> operands,
                        Effect effect, Routine work) {
  Values made = fresh(results);
  add({runRoutine}, {registersOf(operands), registersOf(made), std::move(work)}, effect,
      effect == Effect::Pure && results.size() == 1 ? traitsOf(Flow::PureRoutine, results[0])
                                                    : Traits{Flow::Routine});
  return made;
}

Values Builder::eachLane(std::span<const Type> results, std::span<const Value> operands,
                         std::function<void(const Lane&)> work) {
  return routine(results, operands, Effect::Acts,
                 [work = std::move(work)](Wave& wave, const Op& op, const Operands& registers) {
                   for (const unsigned lane : LanesOf(wave.active))
                     work({wave, op, registers, lane});
                 });
}

Value Builder::eachLane(Type result, const Values& operands,
                        std::function<std::uint64_t(const Lane&)> work) {
  return routine(
             {&result, 1}, operands, Effect::Pure,
             [work = std::move(work), result](Wave& wave, const Op& op, const Operands& registers) {
               for (const unsigned lane : LanesOf(wave.active))
                 wave.set(registers.out[0], lane,
                          work({wave, op, registers, lane}) & result.allOnes());
             })
      .front();
}

void Builder::refuse(const std::string& what) {
  routine({}, {}, Effect::Acts, [what](Wave& wave, const Op& op, const Operands&) {
    wave.worker.fail(wave, op, Trouble::NotModelled,
                     "reached " + what + ", which the simulator does not model");
  });
}

} // namespace lanescope::simulator
