#include "core/runner/Runnable.h"

#include "core/explain/SourceMap.h"
#include "core/target/Target.h"
#include "core/text/ModuleText.h"

namespace lanescope::runner {

using namespace trace;

namespace {

/// Not valid if there is none.
StepIndex lastOfLlvm(const Trace& trace, StepRange steps, bool withBackEnd) {
  for (std::size_t index = steps.last.value + 1; index-- > steps.first.value;)
    if (const Step& step = trace.step(StepIndex(index));
        step.language == Language::Llvm &&
        (withBackEnd || !step.backEnd || index == steps.first.value))
      return StepIndex(index);
  return {};
}

} // namespace

StepIndex usualStepToRun(const Trace& trace, const std::string& kernel) {
  StepIndex best;
  for (std::size_t module = 0, bestFit = 0; module < trace.moduleCount(); ++module) {
    const StepIndex step = lastOfLlvm(trace, trace.stepsOf(ModuleId(module)), false);
    if (!step.valid())
      continue;
    const std::size_t fit =
        (target::familyOf(trace.module(ModuleId(module)).triple) != target::Family::Other ? 1 : 0) +
        (!kernel.empty() && text::Names(trace, step).findFunction(kernel).valid() ? 2 : 0);
    if (fit >= bestFit)
      std::tie(best, bestFit) = std::pair(step, fit);
  }
  return best;
}

launch::Job jobAt(const Trace& trace, StepIndex step) {
  const StepIndex usual = usualStepToRun(trace, "");
  if (!usual.valid())
    throw std::runtime_error("the simulator runs LLVM IR, and no step of this run has any");
  if (trace.step(step).language != Language::Llvm) {
    const StepRange steps = trace.stepsOf(trace.step(usual).module);
    throw std::runtime_error(
        "the simulator runs LLVM IR, and step " + std::to_string(step.value) +
        " is not that. Step " + std::to_string(usual.value) + " is the optimiser's last, and " +
        std::to_string(lastOfLlvm(trace, steps, true).value) + " the last in LLVM IR");
  }
  const Target target = cpuAt(trace, step);
  return {.module = text::ModuleText(trace, step, text::ModuleText::Compiled::AsLastIr).whole(),
          .cpu = target.cpu,
          .features =
              target.waveSize == 0 ? "" : "+wavefrontsize" + std::to_string(target.waveSize)};
}

Target cpuAt(const Trace& trace, StepIndex step) {
  Target target;
  for (const SymbolId function : trace.symbolsAt(step, SymbolKind::Function))
    if (const Version& version = *trace.versionAt(function, step);
        !version.declaration && (target.cpu.empty() || version.role == Role::Kernel))
      target = version.target;
  return target;
}

bool sharesKernelNames(const Trace& trace, StepIndex step) {
  for (std::size_t module = 0; module < trace.moduleCount(); ++module) {
    const StepIndex other = lastOfLlvm(trace, trace.stepsOf(ModuleId(module)), false);
    if (!other.valid() || ModuleId(module) == trace.step(step).module)
      continue;
    for (const SymbolId own : trace.symbolsAt(step, SymbolKind::Function))
      for (const SymbolId theirs : trace.symbolsAt(other, SymbolKind::Function))
        if (const Version& kernel = *trace.versionAt(own, step);
            kernel.role == Role::Kernel && trace.versionAt(theirs, other)->name == kernel.name)
          return true;
  }
  return false;
}

StepRange runnableSteps(const Trace& trace, StepIndex step) {
  StepRange steps = trace.stepsOf(trace.step(step).module);
  steps.last = lastOfLlvm(trace, steps, true);
  while (steps.first < steps.last && trace.step(steps.first).language != Language::Llvm)
    ++steps.first.value;
  return steps;
}

StepIndex stepToRunFor(const Trace& trace, StepIndex step, const std::string& kernel) {
  const StepIndex last =
      lastOfLlvm(trace, {trace.stepsOf(trace.step(step).module).first, step}, true);
  const StepIndex usual = usualStepToRun(trace, kernel);
  return last.valid() && (kernel.empty() ? trace.step(last).module == trace.step(usual).module
                                         : text::Names(trace, last).findFunction(kernel).valid())
             ? last
             : usual;
}

void findLines(Simulated& result, const Trace& trace, StepIndex step) {
  result.step = step;
  const text::Names names(trace, step);
  std::optional<explain::SourceMap> lines;
  std::map<std::string, std::vector<InstructionId>> functions;
  const auto complete = [&](launch::CallStack& stack) {
    for (launch::Place& place :
         trace.origin().gpuSource ? std::span(stack) : std::span<launch::Place>()) {
      const auto [ids, isNew] = functions.try_emplace(place.function);
      if (const SymbolId function = isNew ? names.findFunction(place.function) : SymbolId();
          function.valid())
        if (const Change* const state = text::lastStateAsIr(trace, function, step))
          ids->second = trace.identities(*state);
      // What a pass made from nothing, such as a phi, has the line of what follows it.
      place.line = 0;
      for (std::size_t at = place.position; at < ids->second.size() && place.line == 0; ++at)
        place.line = (lines ? *lines : lines.emplace(trace)).lineOf(ids->second[at]);
    }
  };
  for (runs::Launch& launch : result.launches) {
    for (launch::Finding& finding : launch.findings) {
      complete(finding.at.stack);
      if (finding.other)
        complete(finding.other->stack);
    }
    launch.findings = runs::withoutRepeats(std::move(launch.findings));
  }
  for (launch::Failure& failure : result.failures)
    complete(failure.stack);
  if (result.unfinished)
    complete(result.unfinished->stack);
  if (result.lastStore)
    complete(result.lastStore->at.stack);
}

std::string plainNameOf(const Trace& trace, StepIndex step, const std::string& function) {
  const SymbolId found = text::Names(trace, step).findFunction(function);
  const Version* const version = found.valid() ? trace.versionAt(found, step) : nullptr;
  return version && !version->demangled.empty() ? version->demangled : function;
}

} // namespace lanescope::runner
