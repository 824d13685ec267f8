// The lanes that run together, and which of them run next.
//
// Lanes part at a branch into groups. One group runs at a time, and is `active`; the others stand
// at their ops. A call gives its lanes a frame of their own, and deeper frames run first, so a call
// returns to lanes that have waited for it.
#pragma once

#include "core/simulator/Barrier.h"
#include "core/simulator/Memory.h"
#include "core/simulator/Observer.h"

namespace lanescope::simulator {

class Worker;

/// Rows are aligned for the widest vector instructions.
struct alignas(64) CacheLine {
  std::array<std::byte, 64> bytes;
};

class Rows {
public:
  /// Keeps what it has, and adds zeros.
  void reserve(std::size_t bytes) {
    lines_.resize(std::max(lines_.size(), bytes / sizeof(CacheLine) + 1));
  }
  std::byte* data() { return reinterpret_cast<std::byte*>(lines_.data()); }
  std::size_t size() const { return lines_.size() * sizeof(CacheLine); }

private:
  std::vector<CacheLine> lines_;
};

struct Frame {
  const Function* function = nullptr;
  /// Both null for the kernel.
  Frame* caller = nullptr;
  const Op* call = nullptr;
  unsigned depth = 0;
  /// Those that have not left it.
  Mask lanes = 0;
  /// Of its private memory.
  std::uint32_t stackBase = 0;
  std::uint32_t stackTop = 0;
  /// Those made while it ran, counted from its base.
  std::vector<Extent> allocas;
  Rows registers;
  DoubtfulRows doubts;
};

struct Group {
  enum class State : std::uint8_t { Ready, Spinning, AtBarrier, AtMeeting };

  Frame* frame = nullptr;
  /// At a barrier or a meeting, that op itself.
  const Op* next = nullptr;
  Mask lanes = 0;
  State state = State::Ready;
  /// The barrier's number, or the lanes that the meeting waits for.
  std::uint64_t awaits = 0;
};

class Wave {
public:
  /// `rank` is its place in the block.
  Wave(Worker& worker, Block& block, unsigned rank, unsigned serial);

  /// For a new block.
  void start();
  /// Until it has ended, must wait or has had its share. False if it got no further.
  bool takeTurn();
  /// Where lanes stand that have not ended.
  std::span<const Group> groups() const { return groups_; }
  /// Null if none is ready.
  const Group* nextToRun() const;

  template <typename Cell>
  Cell* row(Register name) const {
    return reinterpret_cast<Cell*>(banks_[name.constant] + name.place);
  }
  std::uint64_t get(Register name, unsigned lane) const {
    return name.wide ? row<std::uint64_t>(name)[lane] : row<std::uint32_t>(name)[lane];
  }
  void set(Register name, unsigned lane, std::uint64_t bits) const {
    if (name.wide)
      row<std::uint64_t>(name)[lane] = bits;
    else
      row<std::uint32_t>(name)[lane] = static_cast<std::uint32_t>(bits);
  }
  unsigned firstLane() const { return std::countr_zero(active); }
  launch::Dims threadOf(unsigned lane) const {
    return {threadIds[0][lane], threadIds[1][lane], threadIds[2][lane]};
  }
  const DoubtfulRows& doubtfulRows(Register name) const { return *doubtBanks_[name.constant]; }
  /// Lanes that do not exist included.
  Mask everyLane() const { return ~Mask{0} >> (widestWave - width); }

  // The rest is for handlers. Those that return an op return the one to run next.

  const Op* jump(const Op* target) { return target < limit_ ? target : stand(target, active); }
  /// `lanes` go on at `target` later.
  const Op* stand(const Op* target, Mask lanes);
  /// To the start of a loop. This is where a wave gives way to others.
  const Op* repeat(const Op* target) {
    return --turnsLeft_ > 0 && polled_ == 0 ? target : repeatOrYield(target);
  }
  /// Notes what a lane has read of memory that others may change while it waits.
  void poll(std::uint64_t seen) { polled_ = (polled_ * 0x9e3779b97f4a7c15 + seen) | 1; }

  /// Sends `lanes` into a new frame, which it returns.
  Frame& call(const Op& op, const Function& callee, Mask lanes);
  /// Back to the caller or, from the kernel, to the end.
  const Op* leaveFunction(const Op& op);
  /// From any depth.
  const Op* end(const Op& op);
  /// Makes the frame's private memory reach so far.
  void growStack(const Op& op, Frame& owner, std::uint64_t top);

  /// `expected` counts waves, and 0 is all that live.
  void arrive(unsigned barrier, Mask lanes, unsigned expected);
  const Op* await(const Op& op, unsigned barrier);
  /// The op is finished when all of `awaited` stand at one of its kind; see Meetings.h.
  const Op* meet(const Op& op, Mask awaited);
  /// To observers.
  void tell(const Op& op, Event event);

  Mask active = 0;
  Mask live = 0;
  /// Lanes that have run on while others of the wave waited. LLVM's convergence no longer says
  /// which they run with.
  Mask outOfStep = 0;
  /// How many basic blocks it has entered.
  std::uint32_t clock = 0;
  const unsigned width;
  const unsigned rank;
  /// Among all waves that its worker has made.
  const unsigned serial;
  /// Turns the place of a register into the number of its row.
  const unsigned rowShift;
  /// Told of each instruction and value, where the program has such ops.
  Observer* watcher = nullptr;
  Frame* frame = nullptr;
  Worker& worker;
  Block& block;
  const Program& program;
  /// Each word of private memory is a row, so that lanes at one offset lie side by side.
  Rows stack;
  /// Laid out alike: the bits of it that are trusted.
  Rows written;
  /// Along x, y and z.
  std::array<std::array<std::uint32_t, widestWave>, 3> threadIds{};
  /// What each lane brought to its meeting.
  std::array<std::uint64_t, widestWave> brought{};
  std::array<Doubt, widestWave> broughtDoubts{};
  /// Those that were active before ops on the whole wave.
  Mask setAside = 0;
  std::array<Seat, barrierCount> seats;

private:
  void add(const Group& group);
  void enter(Frame& other);
  const Op* choose();
  void wake();
  bool finishMeetings(bool whoeverIsAbsent);
  const Op* repeatOrYield(const Op* target);
  void countIfWhole(unsigned barrier);
  Frame& newFrame(const Function& function, Mask lanes);

  /// The frame's registers, and the constants.
  std::array<std::byte*, 2> banks_{};
  std::array<const DoubtfulRows*, 2> doubtBanks_{};
  /// Where the next group of this frame stands.
  const Op* limit_ = nullptr;
  int turnsLeft_ = 0;
  std::vector<Group> groups_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<Frame*> spareFrames_;
  std::uint32_t stackUsed_ = 0;
  /// A bit for each barrier at which it has arrived.
  std::uint32_t seatsTaken_ = 0;

  // Digests of what was polled: in this round of a loop, in the last, and in this turn's spins.
  std::uint64_t polled_ = 0;
  std::uint64_t polledBefore_ = 0;
  std::uint64_t spins_ = 0;
  unsigned repeats_ = 0;
  bool yielding_ = false;
};

} // namespace lanescope::simulator
