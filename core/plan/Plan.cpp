#include "core/plan/Plan.h"

#include <algorithm>

namespace lanescope::plan {

constexpr int usualLevel = 2;

int backEndLevelOf(const Plan& plan) {
  if (plan.level)
    return *plan.level;
  const std::string passes = plan.invocation.passes.value_or("");
  for (const int level : {0, 1, 3})
    if (passes.find("<O" + std::to_string(level) + '>') != std::string::npos)
      return level;
  return usualLevel;
}

Invocation backEndOf(const Plan& plan) {
  Invocation llc{
      .cpu = plan.invocation.cpu, .features = plan.invocation.features, .tool = Tool::Llc};
  if (!plan.backEndCpu.empty())
    llc.cpu = plan.backEndCpu;
  if (!plan.backEndFeatures.empty())
    llc.features = plan.backEndFeatures;
  std::ranges::copy_if(plan.invocation.flags, std::back_inserter(llc.flags), steersBackEnd);
  if (const int level = backEndLevelOf(plan); level != usualLevel)
    llc.flags.push_back("-O" + std::to_string(level));
  return llc;
}

Plan inputAlone(const Plan& plan) {
  const Invocation& whole = plan.invocation;
  Plan bare{.invocation = {.triple = whole.triple, .cpu = whole.cpu, .tool = whole.tool},
            .confined = plan.confined,
            .chunk = plan.chunk,
            .toolchain = plan.toolchain,
            .limits = plan.limits,
            .frontEnd = plan.frontEnd};
  bare.invocation.program = whole.program;
  if (whole.tool == Tool::Llc)
    bare.invocation.tool = Tool::Opt;
  std::ranges::copy_if(whole.flags, std::back_inserter(bare.invocation.flags),
                       [](const auto& flag) {
                         return flagName(flag) == "split-input-file" ||
                                flagName(flag) == "allow-unregistered-dialect";
                       });
  return bare;
}

} // namespace lanescope::plan
