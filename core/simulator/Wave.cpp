#include "core/simulator/Wave.h"

#include "core/simulator/Doubts.h"
#include "core/simulator/Meetings.h"
#include "core/simulator/Touches.h"
#include "core/simulator/Worker.h"

#include <algorithm>
#include <cstring>

namespace lanescope::simulator {
namespace {

using State = Group::State;

/// How often a wave may go round loops, or call, before others get a turn.
constexpr int turnsInShare = 1 << 16;
/// How often a loop reads the same again before it is taken to wait for something.
constexpr unsigned repeatsOfASpin = 2;
constexpr unsigned deepestCall = 1 << 14;
/// As on NVIDIA's GPUs, which allow most.
constexpr std::uint64_t mostStackBytes = 512 << 10;
constexpr std::uint32_t stackAlignment = 64;

} // namespace

Wave::Wave(Worker& worker, Block& block, unsigned rank, unsigned serial)
    : width(worker.program().waveSize), rank(rank), serial(serial),
      rowShift(std::countr_zero(4 * width)), worker(worker), block(block),
      program(worker.program()) {
  const launch::Dims& size = worker.shape().block;
  for (unsigned lane = 0; lane < width; ++lane)
    for (const auto place = launch::placeOf(rank * width + lane, size); const int axis : {0, 1, 2})
      threadIds[axis][lane] = place[axis];
  banks_[1] = worker.constants();
  doubtBanks_[1] = &program.doubtfulConstants;
}

void Wave::start() {
  const std::uint64_t threads = launch::volumeOf(worker.shape().block) - std::size_t{rank} * width;
  live = threads < width ? (Mask{1} << threads) - 1 : everyLane();
  for (const unsigned barrier : LanesOf(std::exchange(seatsTaken_, 0)))
    seats[barrier] = {};
  seats[clusterBarrier] = {};
  // What an earlier block left must not show, since which that was depends on the number of cores.
  if (stackUsed_ > 0)
    std::memset(stack.data(), 0, std::size_t{std::exchange(stackUsed_, 0)} * width);
  polled_ = polledBefore_ = spins_ = outOfStep = clock = 0;
  const Function& kernel = program.functions.front();
  Frame& first = newFrame(kernel, live);
  first.caller = nullptr;
  first.call = nullptr;
  first.depth = first.stackBase = first.stackTop = 0;
  enter(first);
  active = live;
  growStack(program.ops[kernel.entry], first, kernel.stackBytes);
  groups_.push_back({&first, &program.ops[kernel.entry], live});
  tell(program.ops[kernel.entry], {Event::Kind::Start, live});
}

bool Wave::takeTurn() {
  const std::uint64_t spinsBefore = std::exchange(spins_, 0);
  const Mask liveBefore = live;
  turnsLeft_ = turnsInShare;
  polledBefore_ = 0;
  yielding_ = false;
  bool ran = false;
  while (const Op* op = yielding_ ? nullptr : choose()) {
    ran = true;
    if (program.isChecked())
      runChecked(*this, op);
    else
      do
        op = op->run(*this, *op);
      while (op);
  }
  for (Group& group : groups_)
    group.state = group.state == State::Spinning ? State::Ready : group.state;
  return ran && (spins_ == 0 || spins_ != spinsBefore || live != liveBefore);
}

void Wave::enter(Frame& other) {
  frame = &other;
  banks_[0] = other.registers.data();
  doubtBanks_[0] = &other.doubts;
}

void Wave::add(const Group& group) {
  for (Group& other : groups_)
    if (other.next == group.next && other.frame == group.frame && other.state == group.state &&
        other.awaits == group.awaits) {
      other.lanes |= group.lanes;
      return;
    }
  groups_.push_back(group);
}

const Op* Wave::stand(const Op* target, Mask lanes) {
  add({frame, target, lanes});
  limit_ = std::min(limit_, target);
  return nullptr;
}

const Group* Wave::nextToRun() const {
  const Group* best = nullptr;
  for (const Group& group : groups_)
    if (group.state == State::Ready &&
        (!best || group.frame->depth > best->frame->depth ||
         (group.frame->depth == best->frame->depth && group.next < best->next)))
      best = &group;
  return best;
}

const Op* Wave::choose() {
  wake();
  const Group* const best = nextToRun();
  if (!best) {
    // The lanes that a meeting lacks are held at a barrier, which waits for those that meet.
    const bool spins = std::ranges::count(groups_, State::Spinning, &Group::state) > 0;
    return !spins && finishMeetings(true) ? choose() : nullptr;
  }
  const Op* const next = best->next;
  enter(*best->frame);
  active = 0;
  limit_ = program.ops.data() + program.ops.size();
  bool othersWait = false;
  std::erase_if(groups_, [&](const Group& group) {
    othersWait = othersWait || group.state != State::Ready;
    if (group.state != State::Ready || group.frame != frame)
      return false;
    if (group.next == next)
      active |= group.lanes;
    else
      limit_ = std::min(limit_, group.next);
    return group.next == next;
  });
  outOfStep |= othersWait ? active : 0;
  return next;
}

void Wave::wake() {
  bool meets = false;
  for (Group& group : groups_) {
    meets = meets || group.state == State::AtMeeting;
    if (group.state != State::AtBarrier)
      continue;
    const Seat& seat = seats[group.awaits];
    if ((seat.arrived & group.lanes) == 0 && block.barrier(group.awaits).openings >= seat.opening) {
      tell(*group.next, {Event::Kind::Pass, group.lanes, static_cast<unsigned>(group.awaits)});
      group = {group.frame, group.next + 1, group.lanes};
    }
  }
  if (meets)
    finishMeetings(false);
}

bool Wave::finishMeetings(bool whoeverIsAbsent) {
  std::array<Mask, meetingKinds> present{};
  for (const Group& group : groups_)
    if (group.state == State::AtMeeting)
      present.at(group.next->index) |= group.lanes;
  bool finished = false;
  for (Group& group : groups_) {
    if (group.state != State::AtMeeting)
      continue;
    const Mask here = present.at(group.next->index);
    if (!whoeverIsAbsent && (group.awaits & live & ~here) != 0)
      continue;
    enter(*group.frame);
    active = group.lanes;
    finishMeeting(*this, *group.next, here);
    group = {group.frame, group.next + 1, group.lanes};
    finished = true;
  }
  return finished;
}

const Op* Wave::meet(const Op& op, Mask awaited) {
  if (!program.lanesTakeTurns || (awaited & live & ~active) == 0) {
    finishMeeting(*this, op, active);
    return &op + 1;
  }
  add({frame, &op, active, State::AtMeeting, awaited});
  return nullptr;
}

const Op* Wave::repeatOrYield(const Op* target) {
  const std::uint64_t polled = std::exchange(polled_, 0);
  if (polled != 0)
    repeats_ = polled == std::exchange(polledBefore_, polled) ? repeats_ + 1 : 0;
  const bool spins = polled != 0 && repeats_ >= repeatsOfASpin;
  if (!spins && turnsLeft_ > 0)
    return target;
  // A loop that still polls after a whole share may be waiting too, while it counts its attempts.
  const bool waits = spins || polledBefore_ != 0;
  spins_ += spins ? polled : waits ? 1 : 0;
  polledBefore_ = spins ? polledBefore_ : 0;
  repeats_ = 0;
  turnsLeft_ = spins ? turnsLeft_ : turnsInShare;
  yielding_ = !waits || !program.lanesTakeTurns;
  add({frame, target, active, yielding_ ? State::Ready : State::Spinning});
  return nullptr;
}

Frame& Wave::newFrame(const Function& function, Mask lanes) {
  if (spareFrames_.empty())
    spareFrames_.push_back(frames_.emplace_back(std::make_unique<Frame>()).get());
  Frame& made = *spareFrames_.back();
  spareFrames_.pop_back();
  made.function = &function;
  made.lanes = lanes;
  made.allocas.clear();
  made.registers.reserve(function.frameBytes);
  if (program.isChecked())
    made.doubts.lanes.assign(function.frameBytes >> rowShift, 0);
  return made;
}

Frame& Wave::call(const Op& op, const Function& callee, Mask lanes) {
  if (frame->depth == deepestCall)
    worker.fail(*this, op, Trouble::IllegalAddress,
                "overflowed its stack, " + std::to_string(deepestCall) + " calls deep");
  Frame& made = newFrame(callee, lanes);
  made.caller = frame;
  made.call = &op;
  made.depth = frame->depth + 1;
  made.stackTop = made.stackBase = alignUp(frame->stackTop, stackAlignment);
  growStack(op, made, std::uint64_t{made.stackBase} + callee.stackBytes);
  groups_.push_back({&made, &program.ops[callee.entry], lanes});
  yielding_ = --turnsLeft_ <= 0;
  return made;
}

void Wave::growStack(const Op& op, Frame& owner, std::uint64_t top) {
  if (top > mostStackBytes)
    worker.fail(*this, op, Trouble::IllegalAddress,
                "overflowed its stack of " + std::to_string(mostStackBytes >> 10) + " KiB");
  const std::uint32_t before = std::exchange(owner.stackTop, static_cast<std::uint32_t>(top));
  if (top > stackUsed_) {
    stackUsed_ = alignUp(top, sizeof(std::uint64_t));
    stack.reserve(std::size_t{stackUsed_} * width);
  }
  if (program.isChecked() && top > before) {
    written.reserve(std::size_t{stackUsed_} * width);
    forgetPrivate(*this, owner.lanes & active, before, owner.stackTop);
  }
}

const Op* Wave::leaveFunction(const Op& op) {
  if (!frame->caller)
    return end(op);
  add({frame->caller, frame->call + 1, active});
  frame->lanes &= ~active;
  if (frame->lanes == 0)
    spareFrames_.push_back(frame);
  return nullptr;
}

void Wave::tell(const Op& op, Event event) {
  for (const auto& observer : worker.observers)
    observer->hear(*this, op, event);
}

const Op* Wave::end(const Op& op) {
  tell(op, {Event::Kind::End, active});
  for (Frame* each = frame; each; each = each->caller) {
    each->lanes &= ~active;
    if (each->lanes == 0)
      spareFrames_.push_back(each);
  }
  live &= ~active;
  for (const unsigned number : LanesOf(seatsTaken_)) {
    seats[number].arrived &= live;
    countIfWhole(number);
    // It is no longer expected, so its arrival must not stand in for another's.
    if (Barrier& barrier = block.barrier(number);
        live == 0 && barrier.expected == 0 && seats[number].opening > barrier.openings)
      --barrier.arrived;
  }
  if (live == 0)
    block.loseWave();
  return nullptr;
}

void Wave::arrive(unsigned barrier, Mask lanes, unsigned expected) {
  seatsTaken_ |= 1U << barrier;
  seats[barrier].arrived |= lanes;
  block.barrier(barrier).expected = expected;
  countIfWhole(barrier);
}

void Wave::countIfWhole(unsigned number) {
  Seat& seat = seats[number];
  if (seat.arrived == 0 || seat.arrived != live)
    return;
  Barrier& barrier = block.barrier(number);
  seat = {0, barrier.openings + 1};
  ++barrier.arrived;
  barrier.openIfFull(number == clusterBarrier ? block.cluster.liveWaves : block.liveWaves);
}

const Op* Wave::await(const Op& op, unsigned barrier) {
  add({frame, &op, active, State::AtBarrier, barrier});
  return nullptr;
}

} // namespace lanescope::simulator
