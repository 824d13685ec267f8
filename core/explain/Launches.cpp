#include "core/explain/Launches.h"

#include "core/explain/ClusterDims.h"
#include "core/explain/Lineage.h"
#include "core/text/Names.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using namespace trace;

constexpr std::int64_t largestPortableCluster = 8;

/// Applies `work` along each axis where both are known, and the second is positive.
template <typename Work>
Extent combine(const Extent& left, const Extent& right, Work work) {
  Extent result;
  for (std::size_t axis = 0; axis < result.size(); ++axis)
    if (const auto one = left[axis], other = right[axis]; one && other && *other > 0)
      result[axis] = work(*one, *other);
  return result;
}

bool anyNonZero(const Extent& extent) {
  return std::ranges::any_of(extent, [](auto size) { return size.value_or(0) != 0; });
}

std::optional<Extent> declaredBy(const Attribute* attribute) {
  const auto numbers = attribute ? parseIntegers(attribute->value) : std::nullopt;
  if (!numbers || numbers->size() > Extent().size())
    return std::nullopt;
  Extent extent{1, 1, 1};
  std::ranges::copy(*numbers, extent.begin());
  return extent;
}

/// The size that will reach the hardware. ROCDL leaves the attribute on the function, where nothing
/// reads it.
ClusterDims bindingSize(const Trace& trace, const Version& kernel) {
  const AttributeSet& attributes = trace.attributes(kernel.attributes);
  return attributes.find("rocdl.kernel") ? ClusterDims() : clusterDimsOf(attributes);
}

void findDroppedSize(const Trace& trace, SymbolId kernel, std::vector<Diagnostic>& found) {
  work::checkStop();
  ClusterDims size;
  const auto follow = [&](SymbolId function, StepIndex step) {
    const Version* version = trace.versionAt(function, step);
    if (version && size.kind == ClusterDims::Kind::Fixed &&
        bindingSize(trace, *version) == ClusterDims())
      found.push_back({Severity::Warning,
                       trace.string(trace.step(step).pass) + " drops the cluster size " +
                           size.spelling() + " of " + version->name +
                           ": nothing passes it on to the back end",
                       {},
                       step,
                       function});
    return version ? bindingSize(trace, *version) : size;
  };
  for (const Change& change : trace.history(kernel))
    if (change.step <= trace.lastStep())
      size = follow(kernel, change.step);
  for (ModuleId module(0); size != ClusterDims() && module.value < trace.moduleCount();
       ++module.value)
    if (trace.module(module).parent.valid() &&
        trace.step(trace.stepsOf(module).first).language == Language::Llvm)
      follow(counterpartOf(trace, kernel, module), trace.stepsOf(module).first);
}

} // namespace

std::string spell(const Extent& extent) {
  std::string text;
  for (const auto size : extent)
    text += (text.empty() ? "" : ",") + (size ? std::to_string(*size) : "?");
  return text;
}

std::optional<Extent> LaunchSite::clusterSize() const {
  return launch.cluster ? launch.cluster : knownCluster;
}

std::optional<Extent> LaunchSite::clusters() const {
  const auto size = clusterSize();
  if (!size)
    return std::nullopt;
  return combine(launch.grid, *size, [](auto blocks, auto each) {
    return blocks / each + (blocks % each == 0 ? 0 : 1);
  });
}

std::vector<std::string> LaunchSite::contradictions() const {
  std::vector<std::string> found;
  for (const auto& [kind, given, known] :
       {std::tuple("grid", std::optional(launch.grid), knownGrid),
        {"block", launch.block, knownBlock},
        {"cluster", launch.cluster, knownCluster}})
    if (given && known && anyNonZero(combine(*given, *known, std::not_equal_to())))
      found.push_back(launch.kernelName + " is launched with a " + kind + " of " + spell(*given) +
                      ", but declares known_" + kind + "_size " + spell(*known) +
                      ". The compiler trusts that, and may delete code that runs");
  return found;
}

std::vector<std::string> LaunchSite::warnings() const {
  std::vector<std::string> found = contradictions();
  const std::string of = launch.kernelName.empty() ? "" : " of " + launch.kernelName;
  const auto size = clusterSize();
  for (const auto& [kind, extent] : {std::pair("grid", launch.grid),
                                     {"block", launch.block},
                                     {"cluster", size.value_or(Extent())}})
    if (std::ranges::any_of(extent, [](auto each) { return each.value_or(1) < 1; }))
      found.push_back(std::string("The ") + kind + of + " is " + spell(extent) +
                      ", and a size must be at least 1");
  if (!size)
    return found;
  if (anyNonZero(combine(launch.grid, *size, std::modulus())))
    found.push_back("The cluster size " + spell(*size) + " does not divide the grid " +
                    spell(launch.grid) + of);
  double blocks = 1; // The product of three sizes may not fit an integer.
  for (const auto each : *size)
    blocks *= static_cast<double>(each.value_or(1));
  if (blocks > largestPortableCluster)
    found.push_back("A cluster" + of + " has " + spell(*size) +
                    " blocks, past the portable limit of " +
                    std::to_string(largestPortableCluster));
  return found;
}

bool LaunchSite::concerns(const Trace& trace, SymbolId function) const {
  const SymbolId own = counterpartOf(trace, function, trace.step(step).module);
  return own.valid() && (own == host || own == launch.kernel);
}

bool LaunchSite::hasBlock(const Point& block) const {
  return !anyNonZero(combine({block[0], block[1], block[2]}, launch.grid, std::greater_equal()));
}

std::array<LaunchSite::Reading, 5> LaunchSite::readingsAt(const Point& block) const {
  const Extent at{block[0], block[1], block[2]};
  const Extent size = clusterSize().value_or(Extent{1, 1, 1});
  return {
      {{"gpu.block_id", "%ctaid", "this block in the grid", at},
       {"gpu.cluster_id", "%clusterid", "its cluster in the grid",
        combine(at, size, std::divides())},
       {"gpu.cluster_dim", "%nclusterid", "clusters in the grid", clusters().value_or(launch.grid)},
       {"gpu.cluster_block_id", "%cluster_ctaid", "this block in its cluster",
        combine(at, size, std::modulus())},
       {"gpu.cluster_dim_blocks", "%cluster_nctaid", "blocks in a cluster", size}}};
}

std::vector<LaunchSite> findLaunches(const Trace& trace, StepIndex step) {
  std::vector<LaunchSite> sites;
  for (const SymbolId host : trace.symbolsAt(step, SymbolKind::Function)) {
    const std::vector<Launch>& launches = trace.versionAt(host, step)->launches;
    const auto ids = launches.empty() ? std::vector<InstructionId>()
                                      : trace.identities(*trace.stateAt(host, step));
    for (const Launch& launch : launches) {
      const Version* kernel = text::nearestVersion(trace, launch.kernel, step);
      const AttributeSet& attributes =
          trace.attributes(kernel ? kernel->attributes : AttributeSetId());
      const Attribute* cluster = findKnownSize(attributes, "cluster");
      sites.push_back({step, host, ids.at(launch.instruction), launch,
                       declaredBy(findKnownSize(attributes, "grid")),
                       declaredBy(findKnownSize(attributes, "block")),
                       declaredBy(cluster ? cluster : attributes.find(nvvmClusterDim))});
    }
  }
  return sites;
}

StepIndex stepOfLaunches(const Trace& trace, ModuleId module) {
  if (trace.module(module).parent.valid())
    module = trace.module(module).parent;
  const StepRange range = trace.stepsOf(module);
  for (const StepIndex outlining : trace.stepsOfPass("gpu-kernel-outlining"))
    if (trace.step(outlining).module == module && trace.step(outlining).changed)
      return outlining;
  return range.first;
}

std::vector<LaunchSite> findLaunches(const Trace& trace) {
  std::vector<LaunchSite> sites;
  for (ModuleId module(0); module.value < trace.moduleCount(); ++module.value)
    if (!trace.module(module).parent.valid())
      std::ranges::move(findLaunches(trace, stepOfLaunches(trace, module)),
                        std::back_inserter(sites));
  return sites;
}

std::vector<Diagnostic> reviewLaunches(const Trace& trace) {
  std::vector<Diagnostic> found;
  if (trace.stepCount() == 0 || trace.step(StepIndex(0)).language != Language::Mlir)
    return found;
  for (const LaunchSite& site : findLaunches(trace))
    for (std::string& warning : site.warnings())
      found.push_back({Severity::Warning, std::move(warning), site.launch.place, site.step,
                       site.host, site.instruction});
  for (SymbolId symbol(0); symbol.value < trace.symbolCount(); ++symbol.value)
    if (const Version* first = text::nearestVersion(trace, symbol, StepIndex(0));
        first && first->language == Language::Mlir && first->kind == SymbolKind::Function)
      findDroppedSize(trace, symbol, found);
  return found;
}

} // namespace lanescope::explain
