// What to tell a user whose target gives nothing to colour, and what to offer them to run.
#pragma once

#include "core/explain/CallGraph.h"

namespace lanescope::explain {

/// What to change in a run. An empty part stays as it is.
struct TargetChoice {
  std::string triple;
  std::string cpu;
  std::string features;
};

struct TargetAdvice {
  std::string text;
  /// A target that has what this one lacks, where the module can be expected to suit it.
  std::optional<TargetChoice> offer;
};

/// Nothing where divergence applies and, if they are wanted, cluster dims.
std::optional<TargetAdvice> adviseOnTarget(const trace::Trace& trace, trace::StepIndex step,
                                           const CallGraph& graph, bool wantsClusters = true);

/// Pipelines worth stepping on a module of this triple, the most telling first.
std::vector<std::string> suggestPipelines(std::string_view triple);

struct LoweringOffer {
  /// What it leads to, such as "PTX".
  std::string_view language;
  std::string pipeline;
};

/// For NVVM and for ROCDL. Neither needs the vendor's SDK.
std::span<const LoweringOffer> loweringOffers();
/// Only the maker's own, where the input has ops of just one maker. For input that awaits mapping,
/// they do that first.
std::span<const LoweringOffer> loweringOffersFor(const trace::Trace& trace);

/// Whether the input has `linalg`, or loops of `affine` or `scf` that may be parallel, and no GPU
/// code.
bool awaitsMapping(const trace::Trace& trace);
/// Whether the run ends in MLIR, with GPU code that is not yet in the LLVM dialect.
bool awaitsLowering(const trace::Trace& trace);

std::vector<std::string> suggestMlirPipelines();

/// Whether the compiler is of a version that does not propagate cluster dims.
bool predatesClusters(const trace::Trace& trace);

} // namespace lanescope::explain
