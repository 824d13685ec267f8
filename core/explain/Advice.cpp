#include "core/explain/Advice.h"

#include "core/target/Clues.h"
#include "core/target/Target.h"

#include <algorithm>
#include <array>

namespace lanescope::explain {

bool predatesClusters(const trace::Trace& trace) {
  return trace.release().known() && trace.release().major < target::firstWithClusters;
}

std::optional<TargetAdvice> adviseOnTarget(const trace::Trace& trace, trace::StepIndex step,
                                           const CallGraph& graph, bool wantsClusters) {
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

  const std::string& triple = trace.module(trace.step(step).module).triple;
  if ((trace.module(trace.step(step).module).parent.valid() || trace.origin().gpuSource ||
       !wantsClusters) &&
      target->hasDivergence)
    return std::nullopt; // The target was chosen with the source.
  const auto inputHas = [&](const std::string& text) {
    return trace.origin().inputText.find(text) != std::string::npos;
  };
  if (!target->hasDivergence) {
    // AMDGPU's verifier refuses an alloca outside its private address space.
    const auto inferred = target::inferTriple(trace.origin().inputText);
    const bool suitsAmdgpu = inferred ? target::isAmdgcn(inferred->triple)
                                      : !inputHas("= alloca ") || inputHas("addrspace(5)");
    const target::Defaults offer =
        target::defaultsOf(suitsAmdgpu ? target::Family::Amdgcn : target::Family::Nvptx);
    return TargetAdvice{(triple.empty() ? "The module names no target"
                                        : "LLVM models no divergent lanes for " + triple) +
                            (wantsClusters ? ", so divergence and cluster dims do not apply."
                                           : ", so divergence does not apply."),
                        TargetChoice{offer.triple, offer.cpu}};
  }
  if (!target::isAmdgcn(triple))
    return TargetAdvice{"LLVM does not propagate cluster dims on " + triple +
                        ", so only kernels that declare them are coloured."};

  if (std::ranges::count(trace.diagnostics(), trace::Topic::UnknownCpu, &trace::Diagnostic::topic) >
      0)
    return std::nullopt; // The warning about an unknown CPU says it better.
  if (predatesClusters(trace))
    return TargetAdvice{"LLVM propagates cluster dims from version 22 on, and this is older."};
  const bool generic =
      target->cpu.empty() || target->cpu == "generic" || target->cpu == "generic-hsa";
  const std::string text = (generic ? "The default AMDGPU CPU" : target->cpu) +
                           " has no work-group clusters, so no pass propagates cluster dims.";
  if (inputHas(R"("target-cpu"=")" + target->cpu + '"'))
    return TargetAdvice{text + " The file's target-cpu attributes outrank -mcpu.",
                        TargetChoice{.features = "+clusters"}};
  return TargetAdvice{text, TargetChoice{.cpu = target::defaultsOf(target::Family::Amdgcn).cpu}};
}

std::vector<std::string> suggestPipelines(std::string_view triple) {
  std::vector<std::string> pipelines{"default<O3>", "default<O1>", "sroa,instcombine,simplifycfg",
                                     "cgscc(inline,function-attrs)"};
  if (target::isAmdgcn(triple)) {
    pipelines.insert(pipelines.begin(), "amdgpu-attributor");
    pipelines.insert(pipelines.end(), {"infer-address-spaces", "amdgpu-promote-alloca",
                                       "fix-irreducible,unify-loop-exits,structurizecfg"});
  } else if (target::isNvptx(triple)) {
    pipelines.insert(pipelines.end(), {"infer-address-spaces", "nvvm-intr-range,instcombine"});
  }
  return pipelines;
}

std::span<const LoweringOffer> loweringOffers() {
  static const std::array offers{
      LoweringOffer{"PTX", "gpu-lower-to-nvvm-pipeline{cubin-chip=sm_90a cubin-features=+ptx80 "
                           "opt-level=3 cubin-format=isa}"},
      LoweringOffer{
          "AMDGCN",
          "gpu-kernel-outlining,rocdl-attach-target{chip=gfx1250 O=3},lower-affine,"
          "convert-scf-to-cf,gpu.module(convert-gpu-to-rocdl{chipset=gfx1250 runtime=HIP}),"
          "reconcile-unrealized-casts,gpu-module-to-binary{format=isa}"}};
  return offers;
}

namespace {

/// Each parallel loop becomes a launch, with 16 iterations of its first two dimensions to a block.
std::span<const LoweringOffer> mappingOffers() {
  static const std::vector<LoweringOffer> offers = [] {
    std::vector<LoweringOffer> all;
    for (const auto& [language, pipeline] : loweringOffers())
      all.push_back(
          {language, "one-shot-bufferize{bufferize-function-boundaries "
                     "function-boundary-type-conversion=identity-layout-map},convert-linalg-to-"
                     "parallel-loops,"
                     "func.func(affine-parallelize),lower-affine,scf-forall-to-parallel,"
                     "scf-parallel-loop-tiling{parallel-loop-tile-sizes=16,16,1 no-min-max-bounds},"
                     "func.func(gpu-map-parallel-loops),convert-parallel-loops-to-gpu,canonicalize,"
                     "gpu-launch-sink-index-computations,expand-strided-metadata,lower-affine," +
                         pipeline});
    return all;
  }();
  return offers;
}

bool inputHasAny(const trace::Trace& trace, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) {
    return trace.origin().inputText.find(word) != std::string::npos;
  });
}

} // namespace

bool awaitsMapping(const trace::Trace& trace) {
  return trace.stepCount() > 0 &&
         trace.step(trace::StepIndex(0)).language == trace::Language::Mlir &&
         inputHasAny(trace,
                     {"linalg.", "scf.parallel", "scf.forall", "affine.for", "affine.parallel"}) &&
         !inputHasAny(trace, {"gpu.launch", "gpu.module"});
}

std::span<const LoweringOffer> loweringOffersFor(const trace::Trace& trace) {
  if (awaitsMapping(trace))
    return mappingOffers();
  const bool nvidia = inputHasAny(trace, {" nvvm.", " nvgpu."});
  return nvidia == inputHasAny(trace, {" rocdl.", " amdgpu."})
             ? loweringOffers()
             : loweringOffers().subspan(nvidia ? 0 : 1, 1);
}

bool awaitsLowering(const trace::Trace& trace) {
  const trace::StepIndex last = trace.lastStep();
  if (!last.valid() || trace.step(last).language != trace::Language::Mlir)
    return false;
  return std::ranges::any_of(
      trace.symbolsAt(last, trace::SymbolKind::Function), [&](trace::SymbolId function) {
        const trace::Version& version = *trace.versionAt(function, last);
        return std::ranges::count(version.launches, "", &trace::Launch::kernelName) > 0 ||
               (version.role == trace::Role::Kernel &&
                std::ranges::any_of(version.dialects, [&](trace::DialectCount count) {
                  return trace.string(count.dialect) == "gpu";
                }));
      });
}

std::vector<std::string> suggestMlirPipelines() {
  std::vector<std::string> pipelines{"canonicalize,cse"};
  for (const auto offers : {loweringOffers(), mappingOffers()})
    for (const LoweringOffer& offer : offers)
      pipelines.push_back(offer.pipeline);
  pipelines.insert(pipelines.end(), {"gpu-kernel-outlining", "convert-spirv-to-llvm",
                                     "convert-scf-to-cf,convert-to-llvm", "inline"});
  return pipelines;
}

} // namespace lanescope::explain
