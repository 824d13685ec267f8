#include "core/observers/Races.h"

#include "core/simulator/Grid.h"
#include "core/simulator/Reach.h"

#include <cstring>

namespace lanescope::observers {
namespace {

/// Past either, all that is remembered is dropped.
constexpr std::size_t mostShadowBytes = std::size_t{1} << 30;
constexpr Epoch mostEpochs = 1 << 25;

bool isAtSamePlace(const launch::Sighting& one, const launch::Sighting& other) {
  return one.place().function == other.place().function &&
         one.place().position == other.place().position;
}

} // namespace

struct RaceCheck::Visit {
  const Wave& wave;
  const Touch& touch;
  const Order::Knowledge& known;
  /// Earlier epochs are ordered, or were of a block that had this shared memory before.
  Epoch floor;
};

RaceCheck::Deed RaceCheck::deedOf(const Touch& touch, bool hasFenced) {
  using enum Manner::Strength;
  const Manner::Strength strength = touch.manner.strength;
  if (touch.flow == Flow::Load)
    return strength == Plain      ? Deed::Read
           : strength == Volatile ? Deed::VolatileRead
                                  : Deed::AtomicRead;
  return touch.flow == Flow::CompareExchange ? Deed::Exchange
         : strength == Atomic                ? Deed::AtomicWrite
         : strength == Plain                 ? Deed::Write
         : hasFenced                         ? Deed::Signal
                                             : Deed::VolatileWrite;
}

bool RaceCheck::conflict(Deed one, Deed other, bool inOneWave) {
  using enum Deed;
  const auto isVolatile = [](Deed deed) { return deed == VolatileRead || deed == VolatileWrite; };
  const auto isPlain = [](Deed deed) { return deed == Read || deed == Write || deed == Agreed; };
  if (std::max(one, other) < Write ||
      (std::max(one, other) == Agreed && std::min(one, other) < Write))
    return false;
  return isPlain(one) || isPlain(other) || (isVolatile(one) && isVolatile(other) && !inOneWave);
}

RaceCheck::Cell& RaceCheck::cellAt(Pages& pages, std::uint64_t word) {
  const std::uint64_t page = word / wordsInPage;
  if (page >= pages.size() || !pages[page]) [[unlikely]] {
    pages.resize(std::max(pages.size(), page + 1));
    pages[page] = std::make_unique<Page>();
    ++pageCount_;
  }
  return (*pages[page])[word % wordsInPage];
}

bool RaceCheck::precedes(const Visit& visit, Stamp earlier, unsigned lane) const {
  const auto deed = static_cast<Deed>(earlier.deed);
  return earlier.epoch < visit.floor ||
         order_.precedes(earlier.epoch, earlier.lane,
                         deed == Deed::AtomicRead || deed == Deed::Attempt || deed >= Deed::Signal,
                         visit.known, lane);
}

bool RaceCheck::races(const Visit& visit, Stamp earlier, Stamp own) const {
  return (earlier.bytes & own.bytes) != 0 && earlier.epoch >= visit.floor &&
         conflict(static_cast<Deed>(earlier.deed), static_cast<Deed>(own.deed),
                  order_.isOfWave(earlier.epoch, visit.known)) &&
         !precedes(visit, earlier, own.lane);
}

/// An earlier lane of the same store has not yet changed memory.
bool RaceCheck::storesTheSame(const Visit& visit, Stamp earlier, Stamp own, std::uint64_t word) {
  const Touch& touch = visit.touch;
  for (const unsigned byte : LanesOf(earlier.bytes & own.bytes)) {
    const std::uint64_t offset = 4 * word + byte;
    const bool isPending = earlier.epoch == own.epoch && earlier.trail == own.trail &&
                           earlier.lane < own.lane && (touch.lanes >> earlier.lane & 1) != 0 &&
                           offset - touch.offsets[earlier.lane] < touch.bytes;
    if (touch.valueOf(own.lane)[offset - touch.offsets[own.lane]] !=
        (isPending ? touch.valueOf(earlier.lane)[offset - touch.offsets[earlier.lane]]
                   : touch.memory[offset]))
      return false;
  }
  return true;
}

void RaceCheck::check(const Visit& visit, Cell& cell, Stamp own, std::uint64_t word) {
  const auto deed = static_cast<Deed>(own.deed);
  const bool isStore = deed == Deed::Write || deed == Deed::VolatileWrite;
  if (races(visit, cell.store, own)) {
    if (isStore && storesTheSame(visit, cell.store, own, word)) {
      cell.store = own;
      cell.store.deed = static_cast<unsigned>(Deed::Agreed);
      return;
    }
    report(visit, cell.store, own, word);
  }
  for (const Stamp other : {cell.first, cell.second}) {
    if (races(visit, other, own))
      report(visit, other, own, word);
    if ((deed == Deed::Exchange || deed == Deed::Attempt) && other.lane == own.lane &&
        static_cast<Deed>(other.deed) == Deed::Read && order_.isOfWave(other.epoch, visit.known))
      guesses_.insert(other.trail);
  }
  if (isStore)
    cell.store = own;
  else if (cell.first.epoch < visit.floor ||
           (cell.first.deed == own.deed && precedes(visit, cell.first, own.lane)))
    cell.first = own;
  else
    cell.second = own;
}

void RaceCheck::touch(Wave& wave, const Op& op, const Touch& touch) {
  if (pageCount_ * sizeof(Page) > mostShadowBytes || order_.now() > mostEpochs) {
    shadows_.clear();
    order_.forget();
    pageCount_ = 0;
    hasForgotten_ = true;
  }
  const Order::Knowledge& known = order_.knowledgeOf(wave);
  const bool isPlain = touch.manner.strength == Manner::Strength::Plain;
  const Deed deed = deedOf(touch, !isPlain && order_.hasFenced(wave));
  Stamp own{known.epoch, trails_.of(wave, op), 0, 0xf, static_cast<unsigned>(deed)};
  if (!isPlain)
    order_.synchronise(wave, touch);
  const bool isAlone = wave.block.cluster.blocks.size() == 1;
  const Visit visit{
      wave, touch, known,
      std::max<Epoch>(
          !touch.block ? 0 : std::max(known.start, isAlone ? known.ofBlock : known.ofCluster), 1)};
  Pages& pages = shadows_[touch.block ? touch.block->serial : touch.start];
  for (const unsigned lane : LanesOf(touch.lanes)) {
    const std::uint64_t offset = touch.offsets[lane];
    own.lane = lane;
    if (touch.bytes == 4 && offset % 4 == 0 && isPlain) {
      // Most words have no store that is not ordered, and only plain loads.
      Cell& cell = cellAt(pages, offset / 4);
      own.bytes = 0xf;
      const bool isOrdered = cell.store.epoch < visit.floor;
      if (isOrdered && std::max(cell.first.epoch, cell.second.epoch) < visit.floor)
        (deed == Deed::Read ? cell.first : cell.store) = own;
      else if (isOrdered && deed == Deed::Read && cell.first.deed == own.deed &&
               cell.second.deed == own.deed &&
               cell.first.epoch >= std::max(visit.floor, known.ofBlock) &&
               (cell.first.lane != lane || cell.first.epoch != own.epoch))
        cell.second = own;
      else
        check(visit, cell, own, offset / 4);
      continue;
    }
    if (deed == Deed::Exchange)
      own.deed = static_cast<unsigned>(
          std::memcmp(touch.memory + offset, touch.valueOf(lane), touch.bytes) == 0
              ? Deed::Exchange
              : Deed::Attempt);
    unsigned bytes = ((1U << touch.bytes) - 1) << offset % 4;
    for (std::uint64_t word = offset / 4; bytes != 0; ++word, bytes >>= 4) {
      own.bytes = bytes & 0xf;
      check(visit, cellAt(pages, word), own, word);
    }
  }
}

void RaceCheck::report(const Visit& visit, Stamp earlier, Stamp own, std::uint64_t word) {
  // A load is named first, since that is where the wrong value appears.
  const bool swaps = static_cast<Deed>(earlier.deed) < Deed::Write;
  const auto [named, other] = swaps ? std::pair(earlier, own) : std::pair(own, earlier);
  const bool reads = static_cast<Deed>(named.deed) < Deed::Write;
  Race& race =
      races_[reads ? std::pair<Trail, Trail>(+named.trail, +other.trail)
                   : std::pair<Trail, Trail>(std::minmax<Trail>({named.trail, other.trail}))];
  if (race.finding.count++ > 0)
    return;
  const Address address =
      visit.touch.start + 4 * word + std::countr_zero<unsigned>(earlier.bytes & own.bytes);
  const auto sight = [&](Stamp stamp, bool isNow) {
    launch::Sighting seen = order_.sightingOf(stamp.epoch, stamp.lane);
    seen.stack = trails_.stackOf(program_, stamp.trail);
    seen.clock = isNow ? visit.wave.clock : seen.clock;
    seen.address = address;
    return seen;
  };
  launch::Finding& finding = race.finding;
  finding.kind = launch::FindingKind::Race;
  finding.at = sight(named, !swaps);
  const launch::Sighting& second = finding.other.emplace(sight(other, swaps));
  const bool isNear = finding.at.block == second.block;
  finding.text = (reads ? "reads " : "writes ") + homeOf(visit.wave, address).describe(address) +
                 ", which " +
                 (isNear ? "thread " + launch::spell(second.thread)
                         : launch::nameOfLane(second.thread, second.block)) +
                 (reads ? " writes" : " writes too") +
                 (isNear ? ", with no barrier between the two" : ", and blocks run in any order");
  if (reads && static_cast<Deed>(other.deed) == Deed::Exchange)
    race.guess = +named.trail;
}

void RaceCheck::conclude(Outcome& outcome) {
  for (const auto& [trails, race] : races_) {
    if (race.guess && guesses_.contains(*race.guess))
      continue;
    // Memory seems unwritten to a load that comes too early.
    std::erase_if(outcome.findings, [&](const launch::Finding& each) {
      return each.kind == launch::FindingKind::Uninitialised &&
             isAtSamePlace(each.other.value_or(each.at), race.finding.at);
    });
    outcome.findings.push_back(race.finding);
  }
  outcome.hasSeenAllRaces = !hasForgotten_;
}

} // namespace lanescope::observers
