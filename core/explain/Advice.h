// What to tell a user whose target gives nothing to colour, and what to offer them to run.
#pragma once

#include "core/explain/CallGraph.h"

namespace lanescope::explain {

struct TargetChoice {
  std::string triple;
  std::string cpu;
};

struct TargetAdvice {
  enum class Lack : std::uint8_t { Gpu, Clusters, Propagation };

  Lack lack = Lack::Gpu;
  std::string text;
  /// A target that has what this one lacks, where the module can be expected to suit it.
  std::optional<TargetChoice> offer;
};

/// Nothing where both divergence and cluster dims apply.
std::optional<TargetAdvice> adviseOnTarget(std::string_view triple, const CallGraph& graph);

/// Pipelines worth stepping on a module of this triple, the most telling first.
std::vector<std::string> suggestPipelines(std::string_view triple);

} // namespace lanescope::explain
