#include "core/target/Occupancy.h"

#include <charconv>

namespace lanescope::target {
namespace {

using trace::Capacity;

unsigned partsOf(std::int64_t amount, unsigned part) {
  return static_cast<unsigned>((amount + part - 1) / part);
}

/// "1,256", or "4".
std::pair<unsigned, unsigned> pairIn(const trace::Attribute* attribute) {
  std::pair<unsigned, unsigned> numbers;
  if (!attribute)
    return numbers;
  const char* const end = attribute->value.data() + attribute->value.size();
  if (const char* rest = std::from_chars(attribute->value.data(), end, numbers.first).ptr;
      rest != end)
    std::from_chars(rest + 1, end, numbers.second);
  return numbers;
}

constexpr std::array<Multiprocessor, 19> multiprocessors{{
    {50, 64, 32, 64},   {52, 64, 32, 96},   {53, 64, 32, 64},   {60, 64, 32, 64},
    {61, 64, 32, 96},   {62, 64, 32, 64},   {70, 64, 32, 96},   {72, 64, 32, 96},
    {75, 32, 16, 64},   {80, 64, 32, 164},  {86, 48, 16, 100},  {87, 48, 16, 164},
    {89, 48, 24, 100},  {90, 64, 32, 228},  {100, 64, 32, 228}, {103, 64, 32, 228},
    {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100},
}};
constexpr unsigned warpSize = 32;

WarpLimits limitsAt(const Multiprocessor& unit, std::int64_t registers, std::int64_t sharedBytes,
                    unsigned lanes) {
  constexpr unsigned registerFile = 65536;
  constexpr unsigned registerGranule = 256;
  const bool reserves = unit.capability >= 80; // The system then takes 1 KiB for each block.
  const unsigned schedulers = unit.capability == 60 ? 2 : 4;
  const unsigned sharedGranule = reserves ? 128 : 256;

  const unsigned inBlock = partsOf(lanes, warpSize);
  const auto inWholeBlocks = [&](unsigned warps) { return warps / inBlock * inBlock; };
  const unsigned ofWarp = std::max(partsOf(registers * warpSize, registerGranule), 1U);
  const unsigned ofBlock = partsOf(sharedBytes + (reserves ? 1024 : 0), sharedGranule);
  return {lanes, inWholeBlocks(registerFile / schedulers / registerGranule / ofWarp * schedulers),
          unit.sharedKiB * 1024 / sharedGranule / std::max(ofBlock, 1U) * inBlock,
          std::min(unit.blocks * inBlock, inWholeBlocks(unit.warps)), unit.warps};
}

} // namespace

GroupSizes groupSizesOf(const trace::Version& function, const trace::AttributeSet& attributes) {
  if (const auto [least, most] = pairIn(attributes.find("amdgpu-flat-work-group-size"));
      least >= 1 && least <= most && most <= largestGroup)
    return {least, most, true};
  constexpr std::array<std::string_view, 6> ofOneWave{"amdgpu_vs", "amdgpu_ls", "amdgpu_hs",
                                                      "amdgpu_es", "amdgpu_gs", "amdgpu_ps"};
  return {1, std::ranges::count(ofOneWave, function.convention) > 0 ? function.target.waveSize
                                                                    : largestGroup};
}

WaveRange wavesAskedOf(const trace::AttributeSet& attributes) {
  const auto [least, most] = pairIn(attributes.find("amdgpu-waves-per-eu"));
  return {least, most};
}

unsigned wavesByVgprs(const trace::Target& target, std::int64_t vgprs) {
  const Capacity& unit = target.capacity;
  const unsigned granules = std::max(partsOf(vgprs, unit.vgprGranule), 1U);
  return std::clamp<unsigned>(unit.vgprs / (granules * unit.vgprGranule), 1,
                              target.mostWavesPerUnit);
}

unsigned wavesBySgprs(const trace::Target& target, std::int64_t sgprs) {
  // Each of these that is passed costs one of ten waves.
  static constexpr std::array ofGfx6{48, 56, 64, 72, 80};
  static constexpr std::array ofGfx8{80, 88, 100};
  const auto passed = [&](int limit) { return sgprs > limit; };
  if (target.capacity.sgprs == Capacity::Sgprs::Unlimited)
    return target.mostWavesPerUnit;
  const auto lost = target.capacity.sgprs == Capacity::Sgprs::Gfx6
                        ? std::ranges::count_if(ofGfx6, passed)
                        : std::ranges::count_if(ofGfx8, passed);
  return std::min<unsigned>(10 - static_cast<unsigned>(lost), target.mostWavesPerUnit);
}

unsigned wavesByGroups(const trace::Target& target, GroupSizes sizes, std::int64_t ldsBytes) {
  const Capacity& unit = target.capacity;
  const unsigned slots = unit.simds * target.mostWavesPerUnit;
  const auto byLds = static_cast<unsigned>(unit.ldsBytes / std::max<std::int64_t>(ldsBytes, 1));
  const auto groupsOf = [&](unsigned waves) {
    return std::min(byLds, waves == 1 ? slots : std::min<unsigned>(slots / waves, unit.barriers));
  };
  const unsigned small = partsOf(sizes.least, target.waveSize);
  const unsigned large = partsOf(sizes.most, target.waveSize);
  const unsigned many = groupsOf(small);
  unsigned waves = large * groupsOf(large);
  // LLVM tries the two ends. Where the smallest does better, its groups grow while they fit.
  if (waves < small * many)
    waves = many * (small + std::min(slots / many - small, large - small));
  return std::clamp<unsigned>(partsOf(waves, unit.simds), 1, target.mostWavesPerUnit);
}

unsigned wavesOfOneGroup(const trace::Target& target, unsigned lanes) {
  return partsOf(partsOf(lanes, target.waveSize), target.capacity.simds);
}

unsigned vgprsAllowing(const trace::Target& target, unsigned waves) {
  const Capacity& unit = target.capacity;
  return std::min<unsigned>(unit.vgprs / std::max(waves, 1U) / unit.vgprGranule * unit.vgprGranule,
                            unit.vgprsPerWave);
}

std::vector<VgprLimit> vgprLimitsOf(const trace::Target& target) {
  std::vector<VgprLimit> limits;
  for (unsigned waves = target.capacity.known() ? target.mostWavesPerUnit : 0; waves > 0; --waves)
    if (const unsigned vgprs = vgprsAllowing(target, waves);
        limits.empty() || vgprs > limits.back().vgprs)
      limits.push_back({vgprs, waves});
  return limits;
}

unsigned ldsOfOneGroup(const trace::Target& target) {
  // Where two compute units share their barriers and memory, a group still has only one's.
  constexpr unsigned barriersOfOneUnit = 16;
  return target.capacity.ldsBytes * barriersOfOneUnit /
         std::max<unsigned>(target.capacity.barriers, barriersOfOneUnit);
}

unsigned capabilityOf(std::string_view cpu) {
  unsigned capability = 0;
  if (cpu.starts_with("sm_"))
    std::from_chars(cpu.data() + 3, cpu.data() + cpu.size(), capability);
  return capability;
}

std::optional<Multiprocessor> multiprocessorOf(std::string_view cpu) {
  const auto* unit =
      std::ranges::find(multiprocessors, capabilityOf(cpu), &Multiprocessor::capability);
  return unit == multiprocessors.end() ? std::nullopt : std::optional(*unit);
}

std::optional<WarpLimits> warpLimitsOf(std::string_view cpu, std::int64_t registers,
                                       std::int64_t sharedBytes, unsigned lanes) {
  const auto unit = multiprocessorOf(cpu);
  if (!unit)
    return std::nullopt;
  WarpLimits best = limitsAt(*unit, registers, sharedBytes, lanes > 0 ? lanes : warpSize);
  for (unsigned size = 2 * warpSize; lanes == 0 && size <= largestGroup; size += warpSize)
    if (const WarpLimits each = limitsAt(*unit, registers, sharedBytes, size);
        each.warps() > best.warps())
      best = each;
  return best;
}

} // namespace lanescope::target
