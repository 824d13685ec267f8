#include "core/explain/WhyOccupancy.h"

#include "core/target/Occupancy.h"
#include "core/text/Assembly.h"
#include "core/text/Counts.h"

#include <bit>

namespace lanescope::explain {
namespace {

using namespace trace;
using target::Resource;
using target::withCommas;
using Style = Paragraph::Style;

/// How the user says that blocks have at most so many lanes.
std::string boundsFor(const Trace& trace, unsigned lanes) {
  const std::string number = std::to_string(lanes);
  return !trace.origin().gpuSource ? R"("amdgpu-flat-work-group-size"="1,)" + number + '"'
         : trace.origin().inputName.ends_with(".cl")
             ? "__attribute__((amdgpu_flat_work_group_size(1, " + number + ")))"
             : "__launch_bounds__(" + number + ')';
}

/// What an AMDGPU kernel takes, and so what each limit allows.
struct Kernel {
  Kernel(const Trace& trace, const Version& version)
      : gpu(version.target),
        sizes(target::groupSizesOf(version, trace.attributes(version.attributes))),
        asked(target::wavesAskedOf(trace.attributes(version.attributes))) {
    const auto amount = [&](Resource each) { return target::amountOf(version, each).value_or(0); };
    vgprs = std::max(amount(Resource::Vgprs), amount(Resource::TotalVgprs));
    sgprs = amount(Resource::Sgprs);
    lds = amount(Resource::Lds);
  }

  unsigned byVgprs() const { return target::wavesByVgprs(gpu, vgprs); }
  unsigned bySgprs() const { return target::wavesBySgprs(gpu, sgprs); }
  unsigned byLds() const { return target::wavesByGroups(gpu, sizes, lds); }
  unsigned bySize() const { return target::wavesByGroups(gpu, sizes, 0); }
  unsigned waves() const { return std::min({byVgprs(), bySgprs(), byLds()}); }

  Target gpu;
  target::GroupSizes sizes;
  target::WaveRange asked;
  std::int64_t vgprs = 0;
  std::int64_t sgprs = 0;
  std::int64_t lds = 0;
};

std::string spell(target::GroupSizes sizes) {
  return "blocks of " + std::string(sizes.least == sizes.most ? "" : "up to ") +
         text::counted(sizes.most, "lane");
}

struct Limit {
  std::string key;
  std::string subject;
  unsigned allows = 0;
};

void tellLimits(std::span<const Limit> limits, const std::string& unit, ResourceAnswer& answer) {
  for (const Limit& limit : limits) {
    answer.limits.emplace_back(limit.key, limit.allows);
    const std::string text = text::counted(limit.allows, unit) + " by " + limit.subject;
    answer.prose.add(Style::Item) << Phrase{.text = text, .strong = limit.key == answer.limitedBy};
  }
}

void tellNextWave(Kernel kernel, unsigned now, Prose& prose) {
  const Kernel before = kernel;
  std::vector<Phrase> changes;
  const auto lower = [&](std::int64_t& amount, unsigned (Kernel::*allows)() const, Resource what) {
    if ((kernel.*allows)() > now)
      return;
    // The most that allows more.
    std::int64_t fits = 0;
    for (std::int64_t fails = amount; fails - fits > 1;) {
      amount = (fits + fails) / 2;
      ((kernel.*allows)() > now ? fits : fails) = amount;
    }
    // Variables in shared memory are padded, so a round figure leaves them room.
    amount = what == Resource::Lds && fits > 256 ? fits / 256 * 256 : fits;
    changes.push_back(strong("at most " + target::spell(what, amount)));
  };
  if (kernel.bySize() <= now) {
    const unsigned wave = kernel.gpu.waveSize;
    while (kernel.sizes.most > wave && kernel.bySize() <= now)
      kernel.sizes.least = kernel.sizes.most = (kernel.sizes.most - 1) / wave * wave;
    changes.push_back(strong(spell(kernel.sizes)));
  }
  lower(kernel.vgprs, &Kernel::byVgprs, Resource::Vgprs);
  lower(kernel.sgprs, &Kernel::bySgprs, Resource::Sgprs);
  lower(kernel.lds, &Kernel::byLds, Resource::Lds);
  if (kernel.waves() <= now)
    return;
  const unsigned most = kernel.asked.most > now ? kernel.asked.most : kernel.waves();
  Paragraph& text = prose.add();
  text << "With " << changes << ", occupancy would be "
       << strong(std::to_string(std::min(kernel.waves(), most))) << ".";
  if (kernel.vgprs < before.vgprs)
    text << " amdgpu_waves_per_eu(" + std::to_string(now + 1) +
                ") makes the allocator keep to that, and spill what does not fit.";
}

void tellForAmdgpu(const Trace& trace, const Version& version, const Usage& usage,
                   ResourceAnswer& answer) {
  const Kernel kernel(trace, version);
  const auto value = static_cast<unsigned>(answer.value.value_or(0));
  const unsigned hardware = version.target.mostWavesPerUnit;
  const bool held = kernel.asked.most > 0 && value < kernel.waves();
  std::vector<Limit> limits{
      {"vgprs",
       target::spell(Resource::Vgprs, kernel.vgprs) + ", of the " +
           withCommas(version.target.capacity.vgprs) + " that waves share",
       kernel.byVgprs()},
      {"sgprs", target::spell(Resource::Sgprs, kernel.sgprs), kernel.bySgprs()},
      {"lds",
       target::spell(Resource::Lds, kernel.lds) + ", of the " +
           withCommas(version.target.capacity.ldsBytes) + " that blocks share",
       kernel.byLds() < kernel.bySize() ? kernel.byLds() : hardware},
      {"workgroup-size", spell(kernel.sizes), kernel.bySize()}};
  if (kernel.asked.most >= value || held) // LLVM ignores a range that its blocks cannot keep to.
    limits.push_back({"attribute", "amdgpu-waves-per-eu", held ? value : kernel.asked.most});
  limits.push_back({"hardware", "the hardware of " + version.target.cpu, hardware});

  if (value != kernel.waves() && !held) {
    answer.prose.add(Style::Warning) << "Our working gives " + std::to_string(kernel.waves()) +
                                            ", so LLVM weighs something that it does not. Trust "
                                            "LLVM's number.";
    return tellLimits(limits, "wave", answer);
  }
  answer.limitedBy = value == hardware ? "hardware"
                     : limits[2].allows == value
                         ? "lds"
                         : std::ranges::find(limits, value, &Limit::allows)->key;
  static const std::map<std::string, const char*> names{
      {"vgprs", "its VGPRs"},        {"sgprs", "its SGPRs"},
      {"lds", "its shared memory"},  {"workgroup-size", "the size of its blocks"},
      {"attribute", "an attribute"}, {"hardware", "the hardware alone"}};
  answer.prose.paragraphs.front() << " It is limited by " << strong(names.at(answer.limitedBy))
                                  << ".";
  if (answer.limitedBy == "lds")
    answer.causes = usage.shared();
  else if (answer.limitedBy == "vgprs" || answer.limitedBy == "sgprs")
    answer.causes = usage.liveAtPeak(usage.demand(), answer.limitedBy == "sgprs");
  if (!answer.causes.empty() && answer.limitedBy != "lds")
    answer.prose.add() << "Live at the peak, before allocation:";
  tellShares(answer.causes, answer.prose);
  if (held)
    answer.prose.add() << "Without the attribute's upper bound, occupancy would be "
                       << strong(std::to_string(kernel.waves())) << ".";
  else if (value < hardware)
    tellNextWave(kernel, value, answer.prose);
  answer.prose.add(Style::Heading) << "What each limit allows";
  tellLimits(limits, "wave", answer);
}

void tellForNvptx(const Trace& trace, const Version& version, const Usage& usage,
                  ResourceAnswer& answer) {
  const std::int64_t registers = target::amountOf(version, Resource::Registers).value_or(0);
  const std::int64_t shared = target::amountOf(version, Resource::Lds).value_or(0);
  const unsigned declared = text::blockSizeIn(trace.body(version).text);
  const auto limitsWith = [&](std::int64_t each, std::int64_t bytes) {
    return target::warpLimitsOf(version.target.cpu, each, bytes, declared)
        .value_or(target::WarpLimits());
  };
  const target::WarpLimits warps = limitsWith(registers, shared);
  const std::string blocks = "blocks of " + text::counted(warps.lanes, "lane");
  const std::array limits{
      Limit{"hardware", "the hardware of " + version.target.cpu, warps.hardware},
      Limit{"workgroup-size", blocks, warps.byBlocks},
      Limit{"lds", target::spell(Resource::Lds, shared), std::min(warps.byShared, warps.hardware)},
      Limit{"vgprs", target::spell(Resource::Registers, registers),
            std::min(warps.byRegisters, warps.hardware)}};
  answer.limitedBy = std::ranges::min_element(limits, {}, &Limit::allows)->key;
  answer.prose.paragraphs.front() << " That follows from what ptxas reports, for " + blocks +
                                         (declared > 0 ? ", as the kernel declares."
                                                       : ", the size that is best for it.");
  if (answer.limitedBy == "lds")
    tellShares(answer.causes = usage.shared(), answer.prose);
  const bool byShared = answer.limitedBy == "lds";
  for (std::int64_t less = byShared ? shared / 128 * 128 : registers;
       less > 0 && (byShared || answer.limitedBy == "vgprs"); less -= byShared ? 128 : 1)
    if (const unsigned more =
            limitsWith(byShared ? registers : less, byShared ? less : shared).warps();
        more > warps.warps()) {
      answer.prose.add() << "With "
                         << strong(
                                "at most " +
                                target::spell(byShared ? Resource::Lds : Resource::Registers, less))
                         << ", occupancy would be " << strong(std::to_string(more)) << ".";
      break;
    }
  answer.prose.add(Style::Heading) << "What each limit allows";
  tellLimits(limits, "warp", answer);
}

/// The largest block, below the present bound, at which `needed` registers fit.
void tellRoom(const Trace& trace, Kernel kernel, unsigned needed, Prose& prose) {
  const auto capAt = [&](unsigned lanes) {
    return target::vgprsAllowing(kernel.gpu, target::wavesOfOneGroup(kernel.gpu, lanes));
  };
  unsigned lanes = kernel.sizes.most;
  const unsigned now = capAt(lanes);
  while (capAt(lanes) < needed && capAt(std::bit_floor(lanes - 1)) > capAt(lanes))
    lanes = std::bit_floor(lanes - 1);
  if (capAt(lanes) == now)
    return;
  Paragraph& text = prose.add();
  text << "If blocks can be smaller, " << strong(boundsFor(trace, lanes))
       << " raises the cap to " + std::to_string(capAt(lanes));
  if (kernel.gpu.hasAgprs && capAt(lanes) > 256)
    text << ", half of them AGPRs, to which it can spill without scratch";
  // The allocator may take more than is live, up to the cap.
  kernel.sizes = {1, lanes};
  kernel.vgprs = std::min(needed, capAt(lanes));
  const unsigned most = kernel.waves();
  kernel.vgprs = capAt(lanes);
  text << (capAt(lanes) >= needed ? ". All that is live then fits" : ". It would then spill less")
       << ", and occupancy would be " + std::to_string(kernel.waves()) +
              (most > kernel.waves() ? ", or at best " + std::to_string(most) : "") + '.';
}

} // namespace

void tellOccupancy(const Trace& trace, const Usage& usage, ResourceAnswer& answer) {
  const Version& version = *trace.versionAt(usage.assembly().function, usage.assembly().step);
  if (target::amountOf(version, Resource::Registers))
    tellForNvptx(trace, version, usage, answer);
  else if (version.target.capacity.known())
    tellForAmdgpu(trace, version, usage, answer);
  else
    answer.prose.add(Style::Aside)
        << "Its limits are worked out only in a run that compiles it from IR.";
}

void tellRegisterCap(const Trace& trace, const Usage& usage, Prose& prose) {
  const Version& version = *trace.versionAt(usage.assembly().function, usage.assembly().step);
  const Version* demand = trace.versionAt(usage.demand().function, usage.demand().step);
  const auto allowed = demand ? trace.body(*demand).allowed : std::nullopt;
  if (!allowed || !version.target.capacity.known())
    return;
  const Kernel kernel(trace, version);
  const bool shared = version.target.hasAgprs;
  const unsigned ofBlock = target::wavesOfOneGroup(kernel.gpu, kernel.sizes.most);
  const unsigned waves = std::min(std::max(ofBlock, kernel.asked.least), kernel.byLds());
  const unsigned cap = allowed->vgprs + (shared ? allowed->agprs : 0);

  Paragraph& text = prose.add();
  text << "The allocator may use " << strong(target::spell(Resource::Vgprs, allowed->vgprs))
       << (cap > allowed->vgprs ? " and " + target::spell(Resource::Agprs, allowed->agprs) : "");
  const std::string fit = text::counted(waves, "wave") + " must share the " +
                          withCommas(kernel.gpu.capacity.vgprs) + " of one SIMD.";
  if (trace.attributes(version.attributes).find("amdgpu-num-vgpr") &&
      cap < target::vgprsAllowing(kernel.gpu, waves)) {
    text << ", as the attribute amdgpu-num-vgpr says.";
  } else if (cap != target::vgprsAllowing(kernel.gpu, waves)) {
    text << ".";
  } else if (cap == kernel.gpu.capacity.vgprsPerWave) {
    text << ", which is all that a wave can name.";
  } else if (waves > ofBlock) {
    text << ", since amdgpu-waves-per-eu asks that " + fit;
  } else {
    const bool usual = kernel.sizes.most == target::largestGroup;
    text << ", since a block may have " << strong(text::counted(kernel.sizes.most, "lane"))
         << (usual ? ", which is the default, and so " : ", and so ") + fit;
    if (const unsigned needed = demand->peak.value_or(Registers()).vgprs;
        target::amountOf(version, Resource::VgprSpills) > 0 || needed > cap)
      tellRoom(trace, kernel, std::max(needed, cap + 1), prose);
  }
}

} // namespace lanescope::explain
