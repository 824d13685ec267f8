#include "core/observers/Traffic.h"

#include "core/simulator/Vectors.h"

#include <algorithm>

namespace lanescope::observers {
namespace {

using launch::bankBytes, launch::sectorBytes;
constexpr unsigned banks = launch::bankCount;

[[gnu::noinline]] std::uint64_t sectorsOfAny(const Access& access, Mask lanes) {
  std::array<Address, widestWave> sorted;
  std::size_t count = 0;
  for (const unsigned lane : LanesOf(lanes))
    sorted[count++] = access.addresses[lane];
  const std::span addresses(sorted.data(), count);
  if (!std::ranges::is_sorted(addresses))
    std::ranges::sort(addresses);
  std::uint64_t sectors = 0;
  Address unseen = 0;
  for (const Address address : addresses) {
    const Address end = (address + access.bytes - 1) / sectorBytes + 1;
    sectors += end - std::max(address / sectorBytes, unseen);
    unseen = end;
  }
  return sectors;
}

/// Most often the lanes are in a row, and their addresses rise.
[[gnu::always_inline]] inline std::uint64_t sectorsOf(const Access& access, Mask lanes) {
  const std::size_t first = std::countr_zero(lanes);
  const std::size_t end = std::bit_width(lanes);
  const auto& at = access.addresses;
  const auto endOf = [&](std::size_t lane) {
    return (at[lane] + access.bytes - 1) / sectorBytes + 1;
  };
  std::uint64_t sectors = endOf(first) - at[first] / sectorBytes;
  std::uint64_t faults = end - first - std::popcount(lanes);
  for (std::size_t lane = first + 1; lane < end; ++lane) {
    faults += at[lane] < at[lane - 1] ? 1 : 0;
    sectors += endOf(lane) - std::max(at[lane] / sectorBytes, endOf(lane - 1));
  }
  return faults == 0 ? sectors : sectorsOfAny(access, lanes);
}

/// Of lanes that are served together.
[[gnu::noinline]] unsigned extraPasses(const Address* addresses, Mask lanes, unsigned wordsEach) {
  std::array<std::array<std::uint32_t, banks>, banks> wanted;
  std::array<std::uint8_t, banks> passes{};
  for (const unsigned lane : LanesOf(lanes))
    for (unsigned part = 0; part < wordsEach; ++part) {
      const auto word = static_cast<std::uint32_t>(addresses[lane]) / bankBytes + part;
      const unsigned bank = word % banks;
      std::uint32_t* const words = wanted[bank].data();
      std::uint8_t& count = passes[bank];
      if (std::find(words, words + count, word) == words + count)
        words[count++] = word;
    }
  return std::max<unsigned>(std::ranges::max(passes), 1) - 1;
}

/// Of 32 lanes.
[[gnu::always_inline]] inline unsigned conflictsOf(const Address* addresses, std::uint32_t lanes,
                                                   unsigned bytes) {
  const unsigned wordsEach = std::min((bytes + bankBytes - 1) / bankBytes, 4U);
  std::uint32_t lowest = ~0U;
  std::uint32_t highest = 0;
  for (unsigned i = 0; i < piece; ++i) {
    const auto word = static_cast<std::uint32_t>(addresses[i]) / bankBytes;
    const std::uint32_t absent = (lanes >> i & 1) - 1;
    lowest = std::min(lowest, word | absent);
    highest = std::max(highest, word & ~absent);
  }
  if (highest - lowest + wordsEach <= banks)
    return 0;
  const unsigned together = banks / std::bit_ceil(wordsEach);
  unsigned conflicts = 0;
  for (unsigned first = 0; first < piece; first += together)
    conflicts += extraPasses(addresses, lanes & ((Mask{1} << together) - 1) << first, wordsEach);
  return conflicts;
}

[[gnu::always_inline]] inline std::uint32_t lanesIn(Address window, const Address* addresses) {
  std::uint32_t lanes = 0;
  for (unsigned i = 0; i < piece; ++i)
    lanes |= static_cast<std::uint32_t>(addresses[i] >> 32) == window >> 32 ? 1U << i : 0;
  return lanes;
}

[[gnu::always_inline]] inline void countTraffic(const Wave& wave, const Access& access,
                                                launch::MemoryCounts& counts) {
  Mask global = 0;
  for (unsigned first = 0; first < wave.width; first += piece) {
    const Address* const addresses = &access.addresses[first];
    const auto active = static_cast<std::uint32_t>(wave.active >> first);
    const std::uint32_t shared = active & lanesIn(sharedWindow, addresses);
    if (shared != 0) {
      counts.sharedAccesses = 1;
      counts.bankConflicts += conflictsOf(addresses, shared, access.bytes);
    }
    if (shared != active)
      global |= Mask{active & ~shared & ~lanesIn(privateWindow, addresses)} << first;
  }
  if (global == 0)
    return;
  launch::Traffic& traffic = access.kind == Access::Kind::Load ? counts.loads : counts.stores;
  ++traffic.requests;
  traffic.sectors += sectorsOf(access, global);
}

} // namespace

launch::MemoryCounts trafficOf(const Wave& wave, const Access& access) {
  static const auto count = vectorised<countTraffic>();
  launch::MemoryCounts counts;
  count(wave, access, counts);
  return counts;
}

void TrafficCounter::see(Wave& wave, const Op& op, const Access& access) {
  if (access.kind == Access::Kind::Atomic)
    return;
  const launch::MemoryCounts counts = trafficOf(wave, access);
  counts_ += counts;
  if (!wave.worker.observed.empty())
    wave.worker.observed[op.site].counts += {.memory = counts};
}

} // namespace lanescope::observers
