#include "core/target/Target.h"

namespace lanescope::target {

namespace {

/// LLVM installs no header that gives these. tests/differential/OccupancyTest.cpp asks llc.
trace::Capacity capacityOf(unsigned waveSize, const HasFeature& has) {
  using Sgprs = trace::Capacity::Sgprs;
  const bool rdna = has("gfx10-insts");
  // Two compute units then share their memory and barriers as one.
  const bool paired = rdna && !has("cumode");
  const unsigned halves = waveSize == 32 ? 2 : 1;
  const auto [vgprs, granule] = has("gfx90a-insts")        ? std::pair(512U, 8U)
                                : has("allocate1_5xvgprs") ? std::pair(768 * halves, 12 * halves)
                                : has("gfx10-3-insts")     ? std::pair(512 * halves, 8 * halves)
                                : rdna                     ? std::pair(512 * halves, 4 * halves)
                                                           : std::pair(256U, 4U);
  unsigned lds = 32768;
  for (const unsigned size : {65536U, 163840U, 327680U})
    lds = has("addressablelocalmemorysize" + std::to_string(size)) ? size : lds;
  return {.simds = static_cast<std::uint8_t>(rdna && !paired && !has("gfx1250-insts") ? 2 : 4),
          .barriers = static_cast<std::uint8_t>(paired ? 32 : 16),
          .vgprs = static_cast<std::uint16_t>(vgprs),
          .vgprGranule = static_cast<std::uint16_t>(granule),
          .vgprsPerWave = static_cast<std::uint16_t>(has("1024-addressable-vgprs") ? 512 * halves
                                                     : has("gfx90a-insts")         ? 512
                                                                                   : 256),
          .ldsBytes = paired ? 2 * lds : lds,
          .sgprs = rdna                ? Sgprs::Unlimited
                   : has("gfx8-insts") ? Sgprs::Gfx8
                                       : Sgprs::Gfx6};
}

} // namespace

Family familyOf(std::string_view triple) {
  return triple.starts_with("amdgcn") || triple.starts_with("amdgpu") ? Family::Amdgcn
         : triple.starts_with("nvptx")                                ? Family::Nvptx
         : triple.starts_with("r600")                                 ? Family::R600
                                                                      : Family::Other;
}

Family familyOfCpu(std::string_view cpu) {
  return cpu.starts_with("gfx")   ? Family::Amdgcn
         : cpu.starts_with("sm_") ? Family::Nvptx
                                  : Family::Other;
}

Family familyOfOp(std::string_view name) {
  return name.starts_with("rocdl.")  ? Family::Amdgcn
         : name.starts_with("nvvm.") ? Family::Nvptx
                                     : Family::Other;
}

std::vector<std::string_view> typicalCpusOf(Family family) {
  if (family == Family::Amdgcn)
    return {"gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"};
  if (family == Family::Nvptx)
    return {"sm_52", "sm_70", "sm_80", "sm_90", "sm_100"};
  return {};
}

Defaults defaultsOf(Family family) {
  switch (family) {
  case Family::Amdgcn:
    return {"amdgcn-amd-amdhsa", "amdgcn-amd-amdhsa", "gfx1250", "gfx1250"};
  case Family::Nvptx:
    return {"nvptx64-nvidia-cuda", "nvptx64-nvidia-nvcl", "sm_90", "sm_90a"};
  default:
    return {};
  }
}

std::optional<OlderSpelling> olderSpellingOf(std::string_view triple) {
  constexpr std::string_view architecture = "amdgpu";
  if (!triple.starts_with(architecture))
    return std::nullopt;
  const std::size_t end = std::min(triple.find('-'), triple.size());
  const std::string_view version = triple.substr(architecture.size(), end - architecture.size());
  const std::string major(version.substr(0, version.find('.')));
  const std::string minor(version.substr(std::min(major.size() + 1, version.size())));
  if (major.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  OlderSpelling older{"amdgcn" + std::string(triple.substr(end))};
  if (minor.size() > 1)
    older.cpu = "gfx" + major + minor;
  else if (major == "6" || major == "7" || major == "8") // These families have no generic CPU.
    older.cpu = "gfx" + major + (major == "8" ? "01" : "00");
  else if (!major.empty())
    older.cpu = "gfx" + major + (minor.empty() ? "" : '-' + minor) + "-generic";
  return older;
}

std::vector<std::string> commonTriples() {
  return {defaultsOf(Family::Amdgcn).triple, "amdgcn-amd-amdpal", "amdgcn-mesa-mesa3d",
          defaultsOf(Family::Nvptx).triple};
}

std::string_view backEndOf(Family family) {
  return family == Family::Other ? "" : family == Family::Nvptx ? "nvptx" : "amdgpu";
}

trace::Target describe(std::string_view triple, std::string cpu, const HasFeature& has) {
  trace::Target target{.cpu = std::move(cpu), .hasDivergence = familyOf(triple) != Family::Other};
  if (!isAmdgcn(triple))
    return target;
  target.hasClusters = has("clusters");
  target.hasApertureRegisters = has("aperture-regs");
  target.hasDoorbellId = has("gfx9-insts");
  target.hasAgprs = has("gfx90a-insts");
  target.waveSize = has("wavefrontsize32") ? 32 : 64;
  // LLVM installs no header that gives this.
  target.mostWavesPerUnit = has("gfx90a-insts")    ? 8
                            : has("gfx10-3-insts") ? 16
                            : has("gfx10-insts")   ? 20
                                                   : 10;
  target.capacity = capacityOf(target.waveSize, has);
  return target;
}

} // namespace lanescope::target
