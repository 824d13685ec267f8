// AMDGPU's intrinsics by which lanes read one another.
#include "core/builtins/Families.h"
#include "core/simulator/Wave.h"

namespace lanescope::builtins {
namespace {

using enum Operation;

constexpr unsigned noLane = 0xff;

/// The lane that a DPP control word has `lane` read: noLane where that lies outside its row or
/// wave, and nothing for a word that is not known.
std::optional<unsigned> dppSource(unsigned control, unsigned lane, unsigned width) {
  const unsigned row = lane & ~15U;
  const unsigned place = lane & 15;
  const unsigned by = control & 15;
  if (control <= 0xff)
    return (lane & ~3U) | (control >> 2 * (lane & 3) & 3);
  switch (control & ~15U) {
  case 0x100: // row_shl
    return place + by < 16 ? lane + by : noLane;
  case 0x110: // row_shr
    return place >= by ? lane - by : noLane;
  case 0x120: // row_ror
    return row | ((place - by) & 15);
  case 0x150: // row_share
    return row | by;
  case 0x160: // row_xmask
    return lane ^ by;
  default:
    break;
  }
  switch (control) {
  case 0x130: // wave_shl
    return lane + 1 < width ? lane + 1 : noLane;
  case 0x134: // wave_rol
    return (lane + 1) % width;
  case 0x138: // wave_shr
    return lane > 0 ? lane - 1 : noLane;
  case 0x13c: // wave_ror
    return (lane + width - 1) % width;
  case 0x140: // row_mirror
    return lane ^ 15;
  case 0x141: // row_half_mirror
    return lane ^ 7;
  case 0x142: // row_bcast:15
    return row > 0 ? row - 1 : noLane;
  case 0x143: // row_bcast:31
    return lane > 31 ? 31 : noLane;
  default:
    return std::nullopt;
  }
}

std::optional<unsigned> swizzleSource(unsigned pattern, unsigned lane) {
  if (pattern < 0x8000)
    return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  if (pattern < 0xc000)
    return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
  if (pattern >= 0xe000)
    return std::nullopt;
  const unsigned by = (pattern & 0x400) != 0 ? -(pattern >> 5 & 31) : pattern >> 5 & 31;
  return (lane & (32 | (pattern & 31))) | ((lane + by) & ~pattern & 31);
}

Value activeLanes(Builder& b) {
  return b.ballot(b.constant(i1, 1));
}

/// False for noLane.
Value isActive(Value lane) {
  return (activeLanes(*lane.builder) >> lane.to(i64)).to(i1);
}

Values eachOf(const Values& values, const std::function<Value(Value, std::size_t)>& change) {
  Values made;
  for (const Value& each : values)
    made.push_back(change(each, made.size()));
  return made;
}

/// An inactive source gives 0.
Values gather(const Values& values, Value source) {
  return eachOf(values, [&](Value each, std::size_t) {
    return select(isActive(source), source.builder->readLane(each, source), 0);
  });
}

/// A lane whose source is absent gets 0 with `zeroes`, and otherwise keeps `old`.
Values permute(const Values& old, const Values& values, Value source, Value present, bool zeroes) {
  return eachOf(values, [&](Value each, std::size_t i) {
    return select(present, source.builder->readLane(each, source), zeroes ? each.with(0) : old[i]);
  });
}

Result ofDpp(const Call& call, bool updates) {
  Builder& b = call.builder;
  const std::size_t first = updates ? 1 : 0;
  const Values& old = call.arguments[0];
  const unsigned control = call.constant(first + 1);
  const unsigned width = b.program().waveSize;
  if (!dppSource(control, 0, width))
    return std::nullopt;
  const Value source =
      b.table(i32, [&](unsigned lane) { return dppSource(control, lane, width).value_or(noLane); });
  const Value writes = b.table(i1, [&](unsigned lane) {
    return call.constant(first + 2) >> lane / 16 & call.constant(first + 3) >> lane / 4 % 4;
  });
  return eachOf(
      permute(old, call.arguments[first], source, isActive(source), call.constant(first + 4) != 0),
      [&](Value each, std::size_t i) { return select(writes, each, old[i]); });
}

/// Within a row of 16 or, with an x in its name, from the row beside it.
Values ofPermlane(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  const bool varies = dropSuffix(name, ".var");
  const Value lane = b.laneId();
  const Value choice =
      varies ? call[2] : (b.join(Values{call[2], call[3]}) >> ((lane & 15) << 2).to(i64)).to(i32);
  const Value source = ((lane & ~15U) ^ (name == "permlanex16" ? 16 : 0)) | (choice & 15);
  const std::size_t flags = varies ? 3 : 4;
  return permute(call.arguments[0], call.arguments[1], source,
                 call.constant(flags) != 0 ? b.constant(i1, 1) : isActive(source),
                 call.constant(flags + 1) != 0);
}

Value compareAs(std::uint64_t predicate, Value a, Value b) {
  // LLVM numbers its predicates on integers from 32: eq, ne, and then gt, ge, lt and le, first
  // unsigned and then signed.
  if (predicate < 32)
    return compareReals(predicate, a, b);
  if (predicate < 34)
    return apply(predicate == 32 ? Equal : NotEqual, a, b);
  constexpr std::array less{ULess, ULessOrEqual, SLess, SLessOrEqual};
  const std::uint64_t kind = (predicate - 34) % 8;
  const Operation operation = less.at(kind / 4 * 2 + kind % 2);
  return kind % 4 < 2 ? apply(operation, b, a) : apply(operation, a, b);
}

/// The highest lane that sends to another wins, and one that is sent nothing gets 0.
void scatter(Wave& wave, const Op&, const Operands& registers) {
  std::array<std::uint64_t, widestWave> sent{};
  for (const unsigned lane : LanesOf(wave.active))
    sent[wave.get(registers.in[0], lane)] = wave.get(registers.in[1], lane);
  for (const unsigned lane : LanesOf(wave.active))
    wave.set(registers.out[0], lane, sent[lane]);
}

} // namespace

Result lowerAmdgcnLanes(const Call& call, std::string_view name) {
  Builder& b = call.builder;
  const unsigned width = b.program().waveSize;
  const Value lane = b.laneId();
  const auto readAll = [&](Value source) {
    return eachOf(call.arguments.at(0),
                  [&](Value each, std::size_t) { return b.readLane(each, source); });
  };
  if (name == "ballot")
    return one(b.ballot(call[0]).to(call.type()));
  if (name == "icmp" || name == "fcmp")
    return one(b.ballot(compareAs(call.constant(2), call[0], call[1])).to(call.type()));
  if (name == "mbcnt.lo" || name == "mbcnt.hi") {
    const Value before = b.table(i32, [&](unsigned each) {
      return ((Mask{1} << each) - 1) >> (name == "mbcnt.hi" ? 32 : 0);
    });
    return one(apply(CountOnes, call[0] & before) + call[1]);
  }
  if (name == "readfirstlane")
    return readAll(apply(TrailingZeros, activeLanes(b)).to(i32));
  if (name == "readlane" || name == "wave.shuffle")
    return readAll(call[1]);
  if (name == "permlane64")
    return readAll(lane ^ 32);
  if (name == "writelane")
    return eachOf(call.arguments[0], [&](Value each, std::size_t i) {
      return select(isEqual(lane, call[1] & (width - 1)), each, call.arguments[2][i]);
    });
  if (isAmong(name, {"ds.bpermute", "ds.bpermute.fi.b32", "ds.permute"})) {
    // On gfx10 and gfx11, each half of a wave of 64 is on its own.
    const bool halves = call.surroundings.generation == 10 || call.surroundings.generation == 11;
    const Value other = halves ? (lane & 32) | (call[0] >> 2 & 31) : call[0] >> 2 & (width - 1);
    if (name == "ds.bpermute.fi.b32")
      return one(b.readLane(call[1], other));
    return name == "ds.bpermute"
               ? Values{select(isActive(other), b.readLane(call[1], other),
                               b.doubtful(call[1].type, Doubt::Cause::AbsentLane))}
               : b.routine(call.results, Values{other, call[1]}, Builder::Effect::Acts, scatter);
  }
  if (name == "ds.swizzle" && swizzleSource(call.constant(1), 0))
    return gather({call[0]}, b.table(i32, [&](unsigned each) {
      return swizzleSource(call.constant(1), each).value_or(noLane);
    }));
  if (name == "mov.dpp8")
    return gather(call.arguments[0], b.table(i32, [&](unsigned each) {
      return (each & ~7U) | (call.constant(1) >> 3 * (each & 7) & 7);
    }));
  if (name == "update.dpp" || name == "mov.dpp")
    return ofDpp(call, name == "update.dpp");
  if (isAmong(name, {"permlane16", "permlanex16", "permlane16.var", "permlanex16.var"}))
    return ofPermlane(call, name);
  if (dropPrefix(name, "wave.reduce.")) {
    const bool subtracts = name == "sub" || name == "fsub";
    const auto combination = combinationNamed(subtracts ? "add" : name);
    if (!combination)
      return std::nullopt;
    const Value all = b.reduce(*combination, b.constant(i64, -1), call[0]);
    return one(subtracts ? all.with(0) - all : all);
  }
  return std::nullopt;
}

} // namespace lanescope::builtins
