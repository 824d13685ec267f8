#include "core/simulator/Traffic.h"

#include "core/simulator/Wave.h"

#include <algorithm>

namespace lanescope::simulator {
namespace {

constexpr unsigned sectorBytes = 32;
constexpr unsigned banks = 32;
constexpr unsigned bankBytes = 4;

std::uint64_t sectorsOf(const Access& access, Mask lanes) {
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

/// Of lanes that are served together.
unsigned extraPasses(const Access& access, Mask lanes) {
  const unsigned wordsEach = std::min((access.bytes + bankBytes - 1) / bankBytes, 4U);
  std::uint32_t lowest = ~0U;
  std::uint32_t highest = 0;
  for (const unsigned lane : LanesOf(lanes)) {
    lowest = std::min(lowest, static_cast<std::uint32_t>(access.addresses[lane]) / bankBytes);
    highest = std::max(highest, static_cast<std::uint32_t>(access.addresses[lane]) / bankBytes);
  }
  if (lanes == 0 || highest - lowest + wordsEach <= banks)
    return 0;
  std::array<std::array<std::uint32_t, banks>, banks> wanted;
  std::array<std::uint8_t, banks> passes{};
  for (const unsigned lane : LanesOf(lanes))
    for (unsigned part = 0; part < wordsEach; ++part) {
      const auto word = static_cast<std::uint32_t>(access.addresses[lane]) / bankBytes + part;
      std::uint8_t& count = passes[word % banks];
      std::uint32_t* const words = wanted[word % banks].data();
      if (std::find(words, words + count, word) == words + count)
        words[count++] = word;
    }
  return std::ranges::max(passes) - 1;
}

} // namespace

void TrafficCounter::see(const Wave& wave, const Op&, const Access& access) {
  Mask shared = 0;
  Mask global = 0;
  for (const unsigned lane : LanesOf(wave.active)) {
    const Address window = windowOf(access.addresses[lane]);
    shared |= Mask{window == sharedWindow} << lane;
    global |= Mask{window != sharedWindow && window != privateWindow} << lane;
  }
  if (access.kind == Access::Kind::Atomic)
    return;
  if (global != 0) {
    launch::Traffic& traffic = access.kind == Access::Kind::Load ? counts_.loads : counts_.stores;
    ++traffic.requests;
    traffic.sectors += sectorsOf(access, global);
  }
  const unsigned together = access.bytes > 8 ? banks / 4 : access.bytes > 4 ? banks / 2 : banks;
  for (unsigned first = 0; shared != 0 && first < wave.width; first += together)
    counts_.bankConflicts += extraPasses(access, shared & ((Mask{1} << together) - 1) << first);
}

} // namespace lanescope::simulator
