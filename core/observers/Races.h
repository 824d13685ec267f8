// Finds two lanes that touch a byte with nothing to order them, where one writes and not both are
// atomic. Each word remembers its last store and two other accesses, so a race can be missed.
#pragma once

#include "core/observers/Order.h"
#include "core/observers/Trails.h"

#include <set>

namespace lanescope::observers {

class RaceCheck : public Observer {
public:
  explicit RaceCheck(const Worker& worker) : order_(worker), program_(worker.program()) {}

  void touch(Wave& wave, const Op& op, const Touch& touch) override;
  void hear(Wave& wave, const Op&, Event event) override { order_.hear(wave, event); }
  void conclude(Outcome& outcome) override;

private:
  enum class Deed : std::uint8_t {
    Read,
    VolatileRead,
    AtomicRead,
    /// A compare-and-exchange that changed nothing.
    Attempt,
    // The rest write. From Signal on, they are atomic.
    Write,
    VolatileWrite,
    /// Several lanes have written the same value.
    Agreed,
    /// A volatile store after a fence.
    Signal,
    AtomicWrite,
    Exchange
  };

  /// One lane's access to a word.
  struct Stamp {
    Epoch epoch;
    std::uint32_t trail : Trails::bits;
    std::uint32_t lane : 6;
    /// A bit for each.
    std::uint32_t bytes : 4;
    std::uint32_t deed : 4;
  };

  struct Cell {
    /// The last that was not atomic.
    Stamp store;
    /// Of loads and atomics: one that nothing has been ordered after, and the latest other.
    Stamp first;
    Stamp second;
  };

  static constexpr std::size_t wordsInPage = 1024;
  using Page = std::array<Cell, wordsInPage>;
  using Pages = std::vector<std::unique_ptr<Page>>;
  struct Visit;

  static Deed deedOf(const Touch& touch, bool hasFenced);
  static bool conflict(Deed one, Deed other, bool inOneWave);
  Cell& cellAt(Pages& pages, std::uint64_t word);
  bool precedes(const Visit& visit, Stamp earlier, unsigned lane) const;
  bool races(const Visit& visit, Stamp earlier, Stamp own) const;
  static bool storesTheSame(const Visit& visit, Stamp earlier, Stamp own, std::uint64_t word);
  void check(const Visit& visit, Cell& cell, Stamp own, std::uint64_t word);
  void report(const Visit& visit, Stamp earlier, Stamp own, std::uint64_t word);

  Order order_;
  const Program& program_;
  Trails trails_;
  /// By a buffer's start, or a block's serial number.
  std::unordered_map<Address, Pages> shadows_;
  std::size_t pageCount_ = 0;
  bool hasForgotten_ = false;
  /// The loads whose value a lane has gone on to compare and exchange.
  std::set<Trail> guesses_;

  struct Race {
    launch::Finding finding;
    /// Set for a load that races with a compare-and-exchange.
    std::optional<Trail> guess;
  };
  std::map<std::pair<Trail, Trail>, Race> races_;
};

} // namespace lanescope::observers
