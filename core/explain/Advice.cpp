#include "core/explain/Advice.h"

#include <algorithm>

namespace lanescope::explain {

std::optional<TargetAdvice> adviseOnTarget(std::string_view triple, const CallGraph& graph) {
  using Lack = TargetAdvice::Lack;
  const trace::Target* target = nullptr;
  for (const FunctionFacts& function : graph.functions()) {
    if (!function.version->analysed)
      continue;
    if (function.version->target.hasClusters)
      return std::nullopt;
    target = target ? target : &function.version->target;
  }
  if (!target)
    return std::nullopt;

  const TargetChoice withClusters{"amdgcn-amd-amdhsa", "gfx1250"};
  const std::string name(triple);
  if (!target->hasDivergence)
    return TargetAdvice{Lack::Gpu,
                        (name.empty() ? "The module names no target"
                                      : "LLVM models no divergent lanes for " + name) +
                            ", so divergence and cluster dims do not apply.",
                        withClusters};
  if (!triple.starts_with("amdgcn"))
    return TargetAdvice{Lack::Propagation, "LLVM does not propagate cluster dims on " + name +
                                               ", so only kernels that declare them are coloured."};
  const bool generic =
      target->cpu.empty() || target->cpu == "generic" || target->cpu == "generic-hsa";
  return TargetAdvice{Lack::Clusters,
                      (generic ? "The default AMDGPU CPU" : target->cpu) +
                          " has no work-group clusters, so no pass propagates cluster dims.",
                      TargetChoice{name, withClusters.cpu}};
}

std::vector<std::string> suggestPipelines(std::string_view triple) {
  std::vector<std::string> pipelines{"default<O3>", "default<O1>", "sroa,instcombine,simplifycfg",
                                     "cgscc(inline,function-attrs)"};
  if (triple.starts_with("amdgcn")) {
    pipelines.insert(pipelines.begin(), "amdgpu-attributor");
    pipelines.insert(pipelines.end(), {"infer-address-spaces", "amdgpu-promote-alloca",
                                       "fix-irreducible,unify-loop-exits,structurizecfg"});
  } else if (triple.starts_with("nvptx")) {
    pipelines.insert(pipelines.end(), {"infer-address-spaces", "nvvm-intr-range,instcombine"});
  }
  return pipelines;
}

} // namespace lanescope::explain
