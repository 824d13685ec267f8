#include "core/engine/machine/NewPasses.h"

#include "core/engine/llvm/Managers.h"

#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MIRPrinter.h>
#include <llvm/CodeGen/MachineFunctionAnalysis.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineVerifier.h>
#include <llvm/Passes/StandardInstrumentations.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

Function* functionOf(const Any& unit) {
  if (const auto* code = any_cast<const MachineFunction*>(&unit))
    return const_cast<Function*>(&(*code)->getFunction());
  const auto* function = any_cast<const Function*>(&unit);
  return function ? const_cast<Function*>(*function) : nullptr;
}

void watch(PassInstrumentationCallbacks& callbacks, CodeGenSteps& steps) {
  const auto known = std::make_shared<StringMap<CodeGenPass>>();
  const auto passOf = [known, &callbacks, &steps](StringRef passClass) -> const CodeGenPass& {
    const auto [entry, fresh] = known->try_emplace(passClass);
    if (const StringRef name = callbacks.getPassNameForClassName(passClass); fresh)
      entry->second = steps.describe(name.empty() ? passClass : name, passClass,
                                     !isManager(passClass) && !passClass.contains("VerifierPass") &&
                                         !passClass.starts_with("PrintMIR"));
    return entry->second;
  };
  callbacks.registerBeforeNonSkippedPassCallback([=, &steps](StringRef passClass, const Any& unit) {
    steps.begin(passOf(passClass), functionOf(unit));
  });
  callbacks.registerAfterPassCallback(
      [=, &steps](StringRef passClass, const Any& unit, const PreservedAnalyses&) {
        steps.end(passOf(passClass), functionOf(unit));
      },
      true);
}

} // namespace

Error runNewPasses(Module& module, TargetMachine& machine, const CodeGenJob& job,
                   CodeGenSteps& steps, raw_ostream& out) {
  MachineModuleInfo code(&machine);
  StandardInstrumentations standard(module.getContext(), false);
  MachineFunctionAnalysisManager onMachineCode;
  Managers managers(&machine, {}, &onMachineCode);
  standard.registerCallbacks(managers.callbacks, &managers.modules);
  managers.modules.registerPass([&] { return MachineModuleAnalysis(code); });

  ModulePassManager passes;
  if (Error error = managers.builder.parsePassPipeline(passes, job.pipeline))
    return error;
  passes.addPass(PrintMIRPreparePass(out));
  MachineFunctionPassManager closing;
  if (job.verifies)
    closing.addPass(MachineVerifierPass());
  closing.addPass(PrintMIRPass(out));
  passes.addPass(createModuleToFunctionPassAdaptor(
      createFunctionToMachineFunctionPassAdaptor(std::move(closing))));
  if (job.machineCode->parseMachineFunctions(module, managers.modules))
    return createStringError("the machine functions cannot be read");

  steps.open(
      job.isInput,
      [&](const Function& function) {
        auto* result = managers.functions.getCachedResult<MachineFunctionAnalysis>(
            const_cast<Function&>(function));
        return result ? &result->getMF() : nullptr;
      },
      true);
  watch(managers.callbacks, steps);
  passes.run(module, managers.modules);
  return Error::success();
}

} // namespace lanescope::engine
