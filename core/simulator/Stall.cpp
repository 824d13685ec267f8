#include "core/simulator/Stall.h"

#include "core/simulator/Worker.h"

#include <algorithm>

namespace lanescope::simulator {
namespace {

/// Rounds that are remembered, which is the longest cycle that is found.
constexpr std::size_t longestCycle = 8;

void mix(std::uint64_t& digest, const void* bytes, std::size_t size) {
  digest = digest * 0x9e3779b97f4a7c15 +
           std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
}

std::uint64_t digestOfLanes(Worker& worker) {
  std::uint64_t digest = 0;
  worker.forEachLiveWave([&](Wave& wave) {
    if (wave.rank == 0 || wave.block.waves[wave.rank - 1].live == 0)
      mix(digest, wave.block.shared.data(), wave.block.shared.size());
    mix(digest, wave.stack.data(), wave.stack.size());
    for (const Group& group : wave.groups()) {
      const std::array<std::uint64_t, 3> place{std::bit_cast<std::uint64_t>(group.next),
                                               group.lanes,
                                               static_cast<std::uint64_t>(group.state)};
      mix(digest, place.data(), sizeof place);
      for (Frame* frame = group.frame; frame; frame = frame->caller)
        mix(digest, frame->registers.data(), frame->function->frameBytes);
    }
  });
  return digest;
}

bool recurs(std::vector<std::uint64_t>& earlier, std::uint64_t digest) {
  const bool known = std::ranges::count(earlier, digest) > 0;
  earlier.push_back(digest);
  return known;
}

} // namespace

void Stall::watch(Worker& worker, bool waits) {
  const std::uint64_t now = worker.counts.waveInstructions;
  if (!waits && !proved_ && ofLanes_.empty() && now < nextLook_)
    return;
  nextLook_ = std::max(nextLook_, 2 * now);
  std::uint64_t digest = digestOfLanes(worker);
  proved_ = recurs(ofLanes_, digest);
  if (proved_) {
    for (const auto& [start, region] : worker.memory().regions())
      mix(digest, region.bytes.get(), region.size);
    proved_ = recurs(ofAll_, digest);
  }
  if (ofLanes_.size() > (ofAll_.empty() ? 1 : 3) * longestCycle) {
    ofLanes_.clear();
    ofAll_.clear();
  }
}

} // namespace lanescope::simulator
