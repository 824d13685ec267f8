#include "core/builtins/Ptx.h"

#include "core/simulator/Reach.h"

#include <charconv>

namespace lanescope::builtins {
namespace {

std::optional<PtxType> ptxTypeNamed(std::string_view word) {
  const unsigned count = dropSuffix(word, "x2") ? 2 : 1;
  if (const auto type = lookUp<Type>(
          word, {{"f16", f16}, {"bf16", bf16}, {"f32", f32}, {"f64", f64}, {"pred", i1}}))
    return PtxType{*type, false, count};
  const auto bits =
      word.empty() || !isAmong(word.substr(0, 1), {"b", "s", "u"})
          ? std::nullopt
          : lookUp<unsigned>(word.substr(1), {{"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}});
  return bits ? std::optional(PtxType{integer(*bits), word[0] == 's', count}) : std::nullopt;
}

Address takeWindow(Mnemonic& m) {
  const std::string_view space = m.takeOneOf(
      {"global", "const", "param", "shared", "shared::cta", "shared::cluster", "local"});
  return space == "local" ? privateWindow : space.starts_with("shared") ? sharedWindow : 0;
}

/// The lane to read, and whether that is within the reader's part of the warp.
std::pair<Value, Value> shuffleSource(std::string_view mode, Value by, Value bounds) {
  const Value lane = by.builder->laneId();
  const Value fixed = bounds >> 8 & 31;
  const Value limit = (lane & fixed) | (bounds & ~fixed & 31);
  by = by & 31;
  const Value source = mode == "up"     ? lane - by
                       : mode == "down" ? lane + by
                       : mode == "bfly" ? lane ^ by
                                        : (lane & fixed) | (by & ~fixed);
  const Value valid = mode == "up" ? apply(Operation::SLessOrEqual, limit, source)
                                   : apply(Operation::SLessOrEqual, source, limit);
  return {select(valid, source, lane), valid};
}

} // namespace

Mnemonic::Mnemonic(std::string_view text) : text_(text) {
  for (const std::string_view word : wordsOf(text, '.'))
    if (name.empty())
      name = word;
    else if (const auto found = ptxTypeNamed(word))
      types.push_back(*found);
    else
      modifiers_.push_back(word);
}

bool Mnemonic::take(std::string_view modifier) {
  return std::erase(modifiers_, modifier) > 0;
}

std::string_view Mnemonic::takeOneOf(std::initializer_list<std::string_view> modifiers) {
  const auto* const found =
      std::ranges::find_if(modifiers, [&](std::string_view each) { return take(each); });
  return found == modifiers.end() ? "" : *found;
}

std::optional<Rounding> Mnemonic::takeRounding(std::string_view suffix) {
  for (int way = 0; const char* word : {"rn", "rz", "rm", "rp"}) {
    if (take(word + std::string(suffix)))
      return static_cast<Rounding>(way);
    ++way;
  }
  return std::nullopt;
}

const PtxType& Mnemonic::type(std::size_t place) const {
  if (place >= types.size())
    refuse();
  return types[place];
}

void Mnemonic::refuse() const {
  throw NotModelled("the PTX instruction " + std::string(text_));
}

Values Ptx::run(std::string_view mnemonic, const Values& operands) {
  const Mnemonic whole(mnemonic);
  try {
    for (const auto family : {&Ptx::ofWarp, &Ptx::ofBarrier, &Ptx::ofMemory, &Ptx::arithmetic}) {
      Mnemonic m = whole;
      if (const Result made = (this->*family)(m, operands))
        return m.isSpent() ? *made : (whole.refuse(), Values());
    }
  } catch (const std::out_of_range&) {
    whole.refuse(); // It has too few operands.
  }
  whole.refuse();
}

Result Ptx::ofWarp(Mnemonic& m, const Values& x) {
  const auto active = [&] { return b_.ballot(b_.constant(i1, 1)).to(i32); };
  if (m.name == "activemask")
    return one(active());
  if (!isAmong(m.name, {"shfl", "vote", "match", "redux", "elect"}))
    return std::nullopt;
  const Value mask = m.take("sync") ? fitted(x.at(x.size() - 1), i32) : active();
  const auto ballot = [&](Value vote) { return b_.meet(Meeting::Ballot, i32, mask, vote); };
  if (m.name == "shfl") {
    const auto [source, valid] = shuffleSource(m.takeOneOf({"up", "down", "bfly", "idx"}),
                                               fitted(x.at(1), i32), fitted(x.at(2), i32));
    return Values{b_.meet(Meeting::Shuffle, i32, mask, x[0], source), valid};
  }
  if (m.name == "vote") {
    const std::string_view mode = m.takeOneOf({"all", "any", "uni", "ballot"});
    const Value vote = isNonZero(x.at(0));
    return one(mode == "ballot" ? ballot(vote)
               : mode == "any"  ? isNonZero(ballot(vote))
               : mode == "all"  ? isEqual(ballot(~vote), 0)
                                : isEqual(ballot(vote), 0) | isEqual(ballot(~vote), 0));
  }
  if (m.name == "elect") {
    const Value leader = apply(Operation::TrailingZeros, ballot(b_.constant(i1, 1)));
    return Values{leader, isEqual(leader, b_.laneId())};
  }
  const Value value = fitted(x.at(0), m.type().type);
  if (m.name == "match") {
    const Value alike = b_.meet(Meeting::Match, i32, mask, value);
    if (m.takeOneOf({"any", "all"}) == "any")
      return one(alike);
    const Value same = isEqual(alike, ballot(b_.constant(i1, 1)));
    return Values{select(same, alike, 0), same};
  }
  const std::string name(m.takeOneOf({"add", "min", "max", "and", "or", "xor"}));
  const auto combination = combinationNamed(
      name.starts_with('m') && value.type.isInteger() && !m.type().isSigned ? 'u' + name : name);
  return combination ? one(b_.reduce(*combination, mask, value)) : std::nullopt;
}

Result Ptx::ofBarrier(Mnemonic& m, const Values& x) {
  if (m.name == "membar" || m.name == "fence")
    return b_.fence(!m.take("cta")), m.takeAll(), Values();
  // No launch starts before the last has ended.
  if (isAmong(m.name,
              {"nanosleep", "griddepcontrol", "prefetch", "prefetchu", "pmevent", "setmaxnreg"}))
    return m.takeAll(), Values();
  if (m.name == "trap" || m.name == "brkpt")
    return trap(b_), Values();
  if (m.name == "exit")
    return b_.endLanes(), Values();
  if (m.name != "bar" && m.name != "barrier")
    return std::nullopt;
  m.take("cta");
  const bool isAligned = m.take("aligned") || m.name == "bar";
  const std::string_view action = m.takeOneOf({"sync", "arrive", "wait", "red"});
  if (m.take("warp"))
    return b_.meet(Meeting::Sync, i32, fitted(x.at(0), i32), {}), Values();
  const bool ofCluster = m.take("cluster");
  m.takeOneOf({"relaxed", "release", "acquire"});
  const Value barrier = ofCluster ? b_.constant(i32, clusterBarrier) : fitted(x.at(0), i32);
  const std::string_view vote = action == "red" ? m.takeOneOf({"popc", "and", "or"}) : "";
  const Value threads = x.size() > (vote.empty() ? 1 : 2) ? fitted(x[1], i32) : Value();
  if (action != "wait")
    b_.arrive(barrier, threads,
              vote.empty()    ? Value()
              : vote == "and" ? ~isNonZero(x.back())
                              : isNonZero(x.back()),
              isAligned && action != "arrive" ? Arrival::Together : Arrival::Anywhere);
  if (action != "arrive")
    b_.await(barrier);
  if (vote.empty())
    return Values();
  const Value votes = b_.eachLane(std::array{i32}, Values{barrier}, [](const Lane& lane) {
                          lane.give(lane.wave.block.barrier(lane[0]).outcome);
                        }).front();
  return one(vote == "popc" ? votes : vote == "or" ? isNonZero(votes) : isEqual(votes, 0));
}

Result Ptx::ofMemory(Mnemonic& m, const Values& x) {
  if (m.name == "cp" && m.take("async")) {
    if (!m.takeOneOf({"commit_group", "wait_group", "wait_all"}).empty())
      return Values();
    m.takeOneOf({"ca", "cg"});
    m.takeOneOf({"L2::64B", "L2::128B", "L2::256B"});
    m.takeOneOf({"shared", "shared::cta"});
    m.take("global");
    const Location to{x.at(0), sharedWindow};
    if (x.size() > 3)
      b_.eachLane({}, Values{to.address(), x[2]}, [](const Lane& lane) {
        fillBytes(lane.wave, lane.op, lane.number, lane[0], {}, lane[1]);
      });
    copyMemory(to, {x.at(1)}, x.at(x.size() > 3 ? 3 : 2));
    return Values();
  }
  if (!isAmong(m.name, {"ld", "ldu", "st", "atom", "red", "cvta", "mapa", "getctarank"}))
    return std::nullopt;
  Location at{x.at(0).bits(), takeWindow(m)};
  if (m.name == "cvta")
    return one(m.take("to") ? at.pointer.to(i64) - at.window : at.address());
  const std::uint64_t rankBits = std::uint64_t{0xff} << rankShift;
  const auto ownRank = [&] { return b_.blockId(offsetof(BlockIds, rankInCluster)); };
  if (m.name == "mapa")
    return one((at.pointer & ~rankBits) | (fitted(x.at(1), at.pointer.type) + 1) << rankShift);
  if (m.name == "getctarank") {
    const Value rank = at.pointer.field(rankShift, 8).to(i32);
    return one(select(isNonZero(rank), rank - 1, ownRank()));
  }

  const std::string_view ordering =
      m.takeOneOf({"volatile", "relaxed", "acquire", "release", "acq_rel"});
  const bool polls = !ordering.empty();
  while (!m.takeOneOf({"weak",
                       "cta",
                       "cluster",
                       "gpu",
                       "sys",
                       "nc",
                       "ca",
                       "cg",
                       "cs",
                       "lu",
                       "cv",
                       "wb",
                       "wt",
                       "noftz",
                       "L1::evict_first",
                       "L1::evict_last",
                       "L1::evict_normal",
                       "L1::no_allocate",
                       "L2::64B",
                       "L2::128B",
                       "L2::256B"})
              .empty()) {
  }
  const auto [part, isSigned, parts] = m.type();
  const Type type = parts > 1 ? integer(parts * part.bits) : part;
  const int count = m.take("v4") ? 4 : m.take("v2") ? 2 : 1;
  at.manner = {.strength = !polls                   ? Manner::Strength::Plain
                           : ordering == "volatile" ? Manner::Strength::Volatile
                                                    : Manner::Strength::Atomic,
               .releases = isAmong(ordering, {"release", "acq_rel"}),
               .alignment = static_cast<std::uint8_t>(count * type.bytes())};
  Values made;
  if (m.name == "st" || m.name.starts_with("ld")) {
    b_.announce(at, m.name == "st" ? Access::Kind::Store : Access::Kind::Load,
                count * type.bytes());
    for (std::int64_t i = 0; i < count; ++i)
      if (m.name == "st")
        b_.store(at + i * type.bytes(), fitted(x.at(1 + i), type));
      else
        made.push_back(b_.load(at + i * type.bytes(), type));
    b_.program().blocksInteract |= polls;
    if (polls && !made.empty())
      b_.poll(at, made[0]);
    return made;
  }
  if (count > 1)
    return std::nullopt;
  if (m.take("cas"))
    return one(b_.compareExchange(at, fitted(x.at(1), type), fitted(x.at(2), type)));
  const std::string name(
      m.takeOneOf({"exch", "add", "and", "or", "xor", "min", "max", "inc", "dec"}));
  const auto combination =
      combinationNamed(name.starts_with('m') && part.isInteger() && !isSigned ? 'u' + name : name);
  if (!combination)
    return std::nullopt;
  for (const Value& each : b_.split(fitted(x.at(1), type), part))
    made.push_back(b_.atomic(at + std::ssize(made) * part.bytes(), *combination, each));
  if (m.name == "atom")
    b_.poll(at, made[0]);
  return m.name == "red" ? Values() : Values{b_.join(made)};
}

std::optional<Value> Ptx::specialRegister(std::string_view name) {
  if (const auto axis = dropAxis(name)) {
    if (const auto offset =
            lookUp<std::size_t>(name, {{"ctaid", offsetof(BlockIds, inGrid)},
                                       {"clusterid", offsetof(BlockIds, ofCluster)},
                                       {"cluster_ctaid", offsetof(BlockIds, inCluster)}}))
      return b_.blockId(*offset + sizeof(std::uint32_t) * *axis);
    if (const auto offset =
            lookUp<std::size_t>(name, {{"ntid", offsetof(LaunchFacts, block)},
                                       {"nctaid", offsetof(LaunchFacts, grid)},
                                       {"nclusterid", offsetof(LaunchFacts, clusters)},
                                       {"cluster_nctaid", offsetof(LaunchFacts, cluster)}}))
      return b_.fact(*offset + sizeof(std::uint32_t) * *axis);
    return name == "tid" ? b_.threadId(*axis) : std::optional<Value>();
  }
  if (const auto offset =
          lookUp<std::size_t>(name, {{"cluster_nctarank", offsetof(LaunchFacts, blocksInCluster)},
                                     {"is_explicit_cluster", offsetof(LaunchFacts, hasClusters)},
                                     {"dynamic_smem_size", offsetof(LaunchFacts, dynamicShared)},
                                     {"envreg1", offsetof(LaunchFacts, gridBarrier) + 4},
                                     {"envreg2", offsetof(LaunchFacts, gridBarrier)}}))
    return b_.fact(*offset);
  if (dropPrefix(name, "lanemask_") && isAmong(name, {"eq", "lt", "le", "gt", "ge"}))
    return b_.table(i32, [name](unsigned lane) {
      const Mask own = Mask{1} << lane;
      return (name.ends_with('t') ? 0 : own) | (name[0] == 'l'   ? own - 1
                                                : name[0] == 'g' ? ~(2 * own - 1)
                                                                 : 0);
    });
  if (name == "reserved_smem_offset_1") {
    const Extent reserved{reservedShared / 8, reservedShared / 4 * 3, "the system's shared memory"};
    if (auto& shared = b_.program().shared; shared.empty() || shared[0].start > reserved.start)
      shared.insert(shared.begin(), reserved);
    return b_.constant(i32, reserved.start);
  }
  if (name == "warpid")
    return b_.eachLane(i32, {}, [](const Lane& lane) { return lane.wave.rank; });
  if (isAmong(name, {"clock", "clock64", "globaltimer", "globaltimer_lo"}))
    return clockOf(b_);
  return name == "laneid"                          ? b_.laneId()
         : name == "warpsize" || name == "WARP_SZ" ? b_.constant(i32, 32)
         : name == "cluster_ctarank"               ? b_.blockId(offsetof(BlockIds, rankInCluster))
                                                   : std::optional<Value>();
}

} // namespace lanescope::builtins
