#include "core/engine/machine/LiveRanges.h"

namespace lanescope::engine {
namespace {

using Slot = RegisterFiles::Slot;
constexpr Lanes allLanes = ~Lanes{0};

/// What one block does to one slot.
struct Effect {
  Slot slot = 0;
  std::uint32_t block = 0;
  /// Read before it writes them.
  Lanes needs = 0;
  /// Read by the phis that follow it.
  Lanes passes = 0;
  /// Written, or left undefined.
  Lanes ends = 0;
  /// Written, and defined as it ends.
  Lanes makes = 0;
};

/// Of the slots that are live across some edge, in the order of the slots.
std::vector<Effect> effectsOf(Accesses& accesses) {
  std::vector<Effect> effects;
  effects.reserve(accesses.starts.size());
  std::vector<std::size_t> latest(accesses.files.size(), std::string::npos);
  llvm::BitVector crosses(accesses.files.size());
  for (std::uint32_t block = 0; block < accesses.blocks.size(); ++block) {
    const auto effectOn = [&](Slot slot) -> Effect& {
      if (latest[slot] == std::string::npos || effects[latest[slot]].block != block) {
        latest[slot] = effects.size();
        effects.push_back({slot, block});
      }
      return effects[latest[slot]];
    };
    for (auto [instruction, end] = accesses.blocks[block]; instruction < end; ++instruction) {
      for (const Access& access : accesses.at(instruction))
        if (access.kind == Access::Kind::ReadOnEdge) {
          effects.push_back({.slot = access.slot, .block = access.from, .passes = access.lanes});
          crosses.set(access.slot);
        } else if (!access.writes()) {
          Effect& effect = effectOn(access.slot);
          effect.needs |= access.lanes & ~effect.ends;
          if (effect.needs != 0)
            crosses.set(access.slot);
        }
      for (const Access& access : accesses.at(instruction))
        if (access.writes()) {
          Effect& effect = effectOn(access.slot);
          effect.ends |= access.discards ? allLanes : access.lanes;
          effect.makes = (access.discards ? 0 : effect.makes) | access.lanes;
        }
    }
  }
  std::erase_if(effects, [&](const Effect& effect) { return !crosses[effect.slot]; });
  std::ranges::sort(effects, {}, &Effect::slot);
  return effects;
}

/// The range of one slot at a time.
class Walk {
public:
  explicit Walk(const Accesses& accesses) : accesses_(accesses), states_(accesses.blocks.size()) {}

  void follow(llvm::ArrayRef<Effect> effects, LiveRanges& ranges) {
    const Slot slot = effects.front().slot;
    for (const Effect& effect : effects) {
      State& state = touch(effect.block);
      state.ends |= effect.ends;
      state.makes |= effect.makes;
    }
    for (const Effect& effect : effects) {
      needOnEntry(effect.block, effect.needs);
      needOnExit(effect.block, effect.passes);
    }
    while (!pending_.empty()) {
      const std::uint32_t block = pending_.pop_back_val();
      for (const std::uint32_t before : accesses_.predecessors[block])
        needOnExit(before, states_[block].in);
    }
    if (llvm::any_of(touched_, [&](std::uint32_t block) { return mayBeUndefined(block, slot); }))
      keepDefined(slot);
    for (const std::uint32_t block : touched_) {
      const State state = std::exchange(states_[block], {});
      if (state.in != 0)
        ranges.in[block].emplace_back(slot, state.in);
      if (state.out != 0)
        ranges.out[block].emplace_back(slot, state.out);
    }
    touched_.clear();
  }

private:
  struct State {
    Lanes definedOnExit() const { return (defined & ~ends) | makes; }

    Lanes ends = 0;
    Lanes makes = 0;
    Lanes in = 0;
    Lanes out = 0;
    Lanes defined = 0;
    bool touched = false;
  };

  State& touch(std::uint32_t block) {
    if (!std::exchange(states_[block].touched, true))
      touched_.push_back(block);
    return states_[block];
  }

  void needOnEntry(std::uint32_t block, Lanes lanes) {
    if (State& state = touch(block); (lanes & ~state.in) != 0) {
      state.in |= lanes;
      pending_.push_back(block);
    }
  }

  void needOnExit(std::uint32_t block, Lanes lanes) {
    touch(block).out |= lanes;
    needOnEntry(block, lanes & ~states_[block].ends);
  }

  bool mayBeUndefined(std::uint32_t block, Slot slot) const {
    const State& state = states_[block];
    return (state.out & state.ends & ~state.makes) != 0 ||
           (block == 0 && state.in != 0 && !accesses_.given[slot]);
  }

  void keepDefined(Slot slot) {
    if (states_[0].touched && accesses_.given[slot])
      states_[0].defined = allLanes;
    for (pending_ = touched_; !pending_.empty();) {
      const std::uint32_t block = pending_.pop_back_val();
      const Lanes lanes = states_[block].definedOnExit();
      for (const std::uint32_t after : accesses_.successors[block])
        if (State& state = states_[after]; (lanes & state.in & ~state.defined) != 0) {
          state.defined |= lanes & state.in;
          pending_.push_back(after);
        }
    }
    for (const std::uint32_t block : touched_) {
      states_[block].in &= states_[block].defined;
      states_[block].out &= states_[block].definedOnExit();
    }
  }

  const Accesses& accesses_;
  std::vector<State> states_;
  llvm::SmallVector<std::uint32_t> touched_;
  llvm::SmallVector<std::uint32_t> pending_;
};

} // namespace

LiveRanges::LiveRanges(Accesses& accesses)
    : in(accesses.blocks.size()), out(accesses.blocks.size()) {
  const std::vector<Effect> effects = effectsOf(accesses);
  Walk walk(accesses);
  for (llvm::ArrayRef<Effect> rest = effects; !rest.empty();) {
    const auto own = rest.take_while([&](const Effect& each) { return each.slot == rest[0].slot; });
    walk.follow(own, *this);
    rest = rest.drop_front(own.size());
  }
}

} // namespace lanescope::engine
