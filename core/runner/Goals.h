// What a reduction is to preserve. A goal owns all that it needs, and outlives its trace.
//
// Making one may run tools, and throws std::runtime_error where there is nothing to preserve.
#pragma once

#include "core/explain/Lineage.h"
#include "core/explain/Prose.h"
#include "core/runner/Case.h"
#include "core/runs/Execution.h"

namespace lanescope::runner {

struct Goal {
  /// Such as "amdgpu-cluster-dims of helper is 2,2,2 (callers-agree)".
  std::string claim;
  /// The first in which it holds is reduced.
  std::vector<Case> starts;
  std::function<bool(const Case&, const std::stop_token&)> holds;
  /// Of a case in which it holds.
  std::function<TestFile(const Case&, const std::vector<std::string>& comments,
                         const std::stop_token&)>
      test;
  /// Whose reducer runs: all the tools concerned must read what that prints.
  toolchain::Toolchain reducers;
};

/// The same message from the same pass.
Goal goalOfFailure(const trace::Trace& trace, const plan::Plan& plan);

/// The same value for the same reason, decided by functions that decided it before.
Goal goalOfAttribute(const trace::Trace& trace, const plan::Plan& plan, explain::Snapshot at,
                     const std::string& attribute, const std::stop_token& stop);

/// The same verdict and, for a divergent value, the same source and causes on the way.
Goal goalOfValue(const trace::Trace& trace, const plan::Plan& plan, explain::Snapshot at,
                 const explain::ValueRef& value, const std::stop_token& stop);

/// A finding of that kind from the same launch, and none of a kind that it did not have.
Goal goalOfFinding(const trace::Trace& trace, const plan::Request& request, trace::StepIndex step,
                   const runs::Launch& launch, launch::FindingKind kind,
                   const std::stop_token& stop);

/// The weightiest difference that another toolchain makes: of a cost, a verdict, a resource, an
/// attribute or the code. `function` may be empty for any.
Goal goalOfDifference(const trace::Trace& trace, const plan::Plan& plan,
                      const toolchain::Toolchain& other, const std::string& function,
                      const std::stop_token& stop);

/// The one whose tool the run's command names.
toolchain::Toolchain toolchainOf(const trace::Trace& trace);

} // namespace lanescope::runner
