#include "core/engine/machine/Pressure.h"

#include "core/engine/machine/LiveRanges.h"

namespace lanescope::engine {
namespace {

using namespace llvm;
using Slot = RegisterFiles::Slot;

/// By File.
struct Counts {
  std::uint32_t& operator[](File file) { return all[static_cast<std::size_t>(file)]; }
  Counts operator+(Counts other) const {
    std::ranges::transform(all, other.all, other.all.begin(), std::plus());
    return other;
  }

  std::array<std::uint32_t, 4> all{};
};

Counts greater(Counts one, const Counts& other) {
  for (std::size_t i = 0; i < one.all.size(); ++i)
    one.all[i] = std::max(one.all[i], other.all[i]);
  return one;
}

class Tracker {
public:
  Tracker(Accesses accesses, Slot firstVirtual)
      : accesses_(std::move(accesses)), ranges_(accesses_), firstVirtual_(firstVirtual),
        lanes_(accesses_.files.size()) {}

  std::vector<Counts> countAll() {
    std::vector<Counts> counts(accesses_.starts.size() - 1);
    for (std::uint32_t block = 0; block < accesses_.blocks.size(); ++block) {
      dropUndefinedReads(block);
      enter(ranges_.out[block]);
      for (auto [first, instruction] = accesses_.blocks[block]; instruction-- > first;)
        counts[instruction] = recede(instruction);
    }
    return counts;
  }

  /// Of the two sides of the instruction, on the one that has more of these files.
  LiveRanges::Set liveAt(std::uint32_t instruction, bool scalar) {
    const auto block = static_cast<std::uint32_t>(
        partition_point(accesses_.blocks, [&](auto range) { return range.second <= instruction; }) -
        accesses_.blocks.begin());
    enter(ranges_.out[block]);
    for (std::uint32_t later = accesses_.blocks[block].second; --later > instruction;)
      recede(later);
    const auto list = [&] {
      std::pair<std::uint32_t, LiveRanges::Set> listed;
      for (Slot slot = 0; slot < lanes_.size(); ++slot)
        if (lanes_[slot] != 0 && (accesses_.files[slot] == File::Scalar) == scalar) {
          listed.first += widthOf(lanes_[slot]);
          listed.second.emplace_back(slot, lanes_[slot]);
        }
      return listed;
    };
    for (const Access& access : accesses_.at(instruction))
      if (access.writes())
        set(access.slot, lanes_[access.slot] | access.lanes);
    auto after = list();
    recede(instruction);
    auto before = list();
    return std::move(before.first > after.first ? before : after).second;
  }

  /// For each slot of `live`: the nearest instruction at or above this one that writes it, or else
  /// the last. -1 if none does.
  DenseMap<Slot, std::int64_t> writersOf(const LiveRanges::Set& live, std::uint32_t instruction) {
    DenseMap<Slot, std::int64_t> writers(live.size());
    for (const auto& [slot, lanes] : live)
      writers[slot] = -1;
    const std::size_t count = accesses_.starts.size() - 1;
    for (std::size_t back = 0, open = live.size(); back < count && open > 0; ++back) {
      const std::size_t at = (instruction + count - back) % count;
      for (const Access& access : accesses_.at(at))
        if (access.writes() && (at <= instruction || !accesses_.given[access.slot]))
          if (const auto found = writers.find(access.slot);
              found != writers.end() && found->second < 0) {
            found->second = static_cast<std::int64_t>(at);
            --open;
          }
    }
    return writers;
  }

private:
  void set(Slot slot, Lanes lanes) {
    if (lanes_[slot] == lanes)
      return;
    if (lanes_[slot] == 0)
      touched_.push_back(slot);
    counts_[accesses_.files[slot]] += widthOf(lanes) - widthOf(lanes_[slot]);
    lanes_[slot] = lanes;
  }

  void enter(const LiveRanges::Set& live) {
    for (const Slot slot : touched_)
      lanes_[slot] = 0;
    touched_.clear();
    counts_ = {};
    for (const auto& [slot, lanes] : live)
      set(slot, lanes);
  }

  /// An instruction may name a whole tuple of which only a part was ever written.
  void dropUndefinedReads(std::uint32_t block) {
    enter(ranges_.in[block]);
    for (auto [instruction, end] = accesses_.blocks[block]; instruction < end; ++instruction) {
      for (Access& access : accesses_.at(instruction))
        if (!access.writes() && (accesses_.inParts[access.slot] || access.slot < firstVirtual_))
          access.lanes &= access.kind == Access::Kind::Read ? lanes_[access.slot] : 0;
      for (const Access& access : accesses_.at(instruction))
        if (access.writes() && (accesses_.inParts[access.slot] || access.slot < firstVirtual_))
          set(access.slot, (access.discards ? 0 : lanes_[access.slot]) | access.lanes);
    }
  }

  /// Goes from below the instruction to above it, and returns the most that it has live at once.
  Counts recede(std::uint32_t instruction) {
    Counts early;
    Counts late;
    const ArrayRef<Access> all = accesses_.at(instruction);
    for (const Access& access : all)
      if (access.writes() && access.slot < firstVirtual_) // It may be named more than once.
        set(access.slot, lanes_[access.slot] | access.lanes);
    for (const Access& access : all)
      if (access.writes()) {
        const std::uint32_t had = widthOf(lanes_[access.slot]);
        set(access.slot, lanes_[access.slot] & ~access.lanes);
        (access.kind == Access::Kind::EarlyWrite ? early : late)[accesses_.files[access.slot]] +=
            access.slot < firstVirtual_ ? had - widthOf(lanes_[access.slot])
                                        : widthOf(access.lanes);
      }
    const Counts after = counts_ + late;
    for (const Access& access : all)
      if (!access.writes())
        set(access.slot, lanes_[access.slot] | access.lanes);
    return greater(after, counts_) + early;
  }

  Accesses accesses_;
  LiveRanges ranges_;
  Slot firstVirtual_;
  std::vector<Lanes> lanes_;
  /// Each slot that has lanes, and some that have lost them.
  std::vector<Slot> touched_;
  Counts counts_;
};

std::vector<trace::LiveValue> valuesAt(Tracker& tracker, std::uint32_t instruction, bool scalar,
                                       ArrayRef<trace::InstructionId> ids,
                                       const RegisterFiles& files, Slot firstVirtual) {
  const LiveRanges::Set live = tracker.liveAt(instruction, scalar);
  const auto writers = tracker.writersOf(live, instruction);
  std::vector<trace::LiveValue> values;
  for (Slot first = 0; const auto& [slot, lanes] : live) {
    const std::int64_t writer = writers.at(slot);
    const trace::InstructionId id = writer < 0 ? trace::InstructionId() : ids[writer];
    if (slot >= firstVirtual) {
      values.push_back({'%' + std::to_string(slot - firstVirtual), id, widthOf(lanes)});
      continue;
    }
    if (values.empty() || values.back().definition != id || first + values.back().width != slot ||
        files.fileOf(first) != files.fileOf(slot)) {
      values.push_back({.definition = id});
      first = slot;
    }
    values.back().name = files.nameOf(first, ++values.back().width);
  }
  return values;
}

} // namespace

Pressure Pressure::of(const MachineFunction& function, ArrayRef<trace::InstructionId> ids,
                      RegisterFiles& files, bool allocated) {
  std::optional<Accesses> accesses = Accesses::of(function, files, allocated);
  if (!accesses || ids.empty())
    return {};
  const Slot firstVirtual = allocated ? files.slotCount() : 0;
  Tracker tracker(std::move(*accesses), firstVirtual);
  std::vector<Counts> counts = tracker.countAll();

  Pressure pressure{.allowed = files.allowedIn(function.getRegInfo())};
  pressure.live.reserve(counts.size());
  for (const MachineBasicBlock& block : function)
    for (const MachineInstr& instruction : block.instrs()) {
      Counts& own = counts[pressure.live.size()];
      const std::uint32_t vgprs = own[File::Vector] + own[File::Either];
      pressure.live.push_back(
          instruction.isBundledWithPred() && !allocated
              ? pressure.live.back()
              : trace::Registers{allocated ? vgprs : std::max(vgprs, own[File::Accumulator]),
                                 own[File::Scalar], own[File::Accumulator]});
    }
  const auto atPeak = [&](std::uint32_t trace::Registers::* file) {
    const auto peak = std::ranges::max_element(pressure.live, {}, file) - pressure.live.begin();
    return valuesAt(tracker, peak, file == &trace::Registers::sgprs, ids, files, firstVirtual);
  };
  pressure.atVgprPeak = atPeak(&trace::Registers::vgprs);
  pressure.atSgprPeak = atPeak(&trace::Registers::sgprs);
  return pressure;
}

} // namespace lanescope::engine
