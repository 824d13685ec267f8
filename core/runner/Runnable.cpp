#include "core/runner/Runnable.h"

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
  launch::Job job{.module =
                      text::ModuleText(trace, step, text::ModuleText::Compiled::AsLastIr).whole()};
  for (const SymbolId function : trace.symbolsAt(step, SymbolKind::Function))
    if (const Version& version = *trace.versionAt(function, step);
        !version.declaration && (job.cpu.empty() || version.role == Role::Kernel)) {
      job.cpu = version.target.cpu;
      job.features = version.target.waveSize == 0
                         ? ""
                         : "+wavefrontsize" + std::to_string(version.target.waveSize);
    }
  return job;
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

void PlaceFinder::complete(launch::CallStack& stack) const {
  if (!trace_.origin().gpuSource)
    return;
  const text::Names names(trace_, step_);
  for (launch::Place& place : stack) {
    const SymbolId function = names.findFunction(place.function);
    const Change* const state =
        function.valid() ? text::lastStateAsIr(trace_, function, step_) : nullptr;
    if (const auto ids = state ? trace_.identities(*state) : std::vector<InstructionId>();
        place.position < ids.size())
      place.line = lines_.lineOf(ids[place.position]);
  }
  const auto first = std::ranges::find_if(stack, [](const auto& place) { return place.line > 0; });
  if (first != stack.end())
    stack.erase(stack.begin(), first);
}

std::string plainNameOf(const Trace& trace, StepIndex step, const std::string& function) {
  const SymbolId found = text::Names(trace, step).findFunction(function);
  const Version* const version = found.valid() ? trace.versionAt(found, step) : nullptr;
  return version && !version->demangled.empty() ? version->demangled : function;
}

} // namespace lanescope::runner
