#include "core/explain/UsersCode.h"

#include <algorithm>

namespace lanescope::explain {
namespace {

using namespace trace;

bool isKernelsCopy(const Version& function) {
  return function.name.starts_with("__clang_ocl_kern_imp_");
}

bool keepsMemory(const Trace& trace, const Version& function) {
  return trace.body(function).text.find(" = alloca ") != std::string::npos;
}

/// Once its helpers are inlined, and `sroa` has seen it since.
StepIndex settlingOf(const Trace& trace, SymbolId function, const std::set<SymbolId>& helpers) {
  const auto helpersIn = [&](const Version& version) {
    return std::ranges::count_if(version.calls, [&](const Call& call) {
      const Version* callee = trace.versionAt(call.callee, StepIndex(0));
      return callee && !callee->declaration &&
             (helpers.contains(call.callee) || isKernelsCopy(*callee));
    });
  };
  StepIndex inlined(0);
  auto fewest = helpersIn(*trace.versionAt(function, inlined));
  for (const Change& change : trace.history(function))
    if (change.version.valid() && !trace.step(change.step).backEnd)
      if (const auto count = helpersIn(trace.version(change.version)); count < fewest) {
        fewest = count;
        inlined = change.step;
      }
  if (keepsMemory(trace, *trace.versionAt(function, inlined)))
    for (const StepIndex step : trace.stepsOfPass("sroa"))
      if (step > inlined && trace.step(step).unit.function == function && !trace.step(step).backEnd)
        return step;
  return inlined;
}

} // namespace

std::set<SymbolId> foldedAt(const Trace& trace, StepIndex step) {
  std::set<SymbolId> folded;
  if (!trace.origin().gpuSource || step.value >= trace.stepCount())
    return folded;
  const std::set<std::string_view> helpers(trace.origin().helpers.begin(),
                                           trace.origin().helpers.end());
  const std::vector<SymbolId> functions = trace.symbolsAt(step, SymbolKind::Function);
  std::set<SymbolId> calledByUser;
  std::set<SymbolId> calledByHelper;
  for (const SymbolId function : functions) {
    const Version& version = *trace.versionAt(function, step);
    const bool helper = helpers.contains(version.name);
    if (helper)
      folded.insert(function);
    for (const Call& call : version.calls)
      (helper ? calledByHelper : calledByUser).insert(call.callee);
  }
  for (const SymbolId function : functions)
    if (const Version& version = *trace.versionAt(function, step);
        !calledByUser.contains(function) &&
        (version.declaration ? calledByHelper.contains(function) : isKernelsCopy(version)))
      folded.insert(function);
  return folded;
}

bool isSpareCopy(const Trace& trace, const FunctionFacts* function) {
  return function && trace.origin().gpuSource && function->callers.empty() &&
         isKernelsCopy(*function->version);
}

StepIndex openingStep(const Trace& trace) {
  StepIndex opening(0);
  if (!trace.origin().gpuSource || trace.stepCount() == 0)
    return opening;
  const std::set<SymbolId> helpers = foldedAt(trace, opening);
  for (const SymbolId function : trace.symbolsAt(StepIndex(0), SymbolKind::Function))
    if (const Version& version = *trace.versionAt(function, StepIndex(0));
        !helpers.contains(function) && !version.declaration && !isKernelsCopy(version))
      opening = std::max(opening, settlingOf(trace, function, helpers));
  return opening;
}

} // namespace lanescope::explain
