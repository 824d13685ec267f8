// A pass builder with the analysis managers that its pipelines need.
#pragma once

#include <llvm/Passes/PassBuilder.h>

namespace lanescope::engine {

struct Managers {
  explicit Managers(llvm::TargetMachine* machine, const llvm::PipelineTuningOptions& tuning = {},
                    llvm::MachineFunctionAnalysisManager* onMachineCode = nullptr)
      : builder(machine, tuning, std::nullopt, &callbacks) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(sccs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    if (onMachineCode)
      builder.registerMachineFunctionAnalyses(*onMachineCode);
    builder.crossRegisterProxies(loops, functions, sccs, modules, onMachineCode);
  }

  llvm::PassInstrumentationCallbacks callbacks;
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager sccs;
  llvm::ModuleAnalysisManager modules;
};

} // namespace lanescope::engine
