#include "core/engine/llvm/Optimiser.h"

#include "core/engine/llvm/Managers.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfo.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

Shadow shadowOf(const Module& module, ModuleWatcher& watcher) {
  Shadow shadow =
      engine::shadowOf(module, [&](const Function& each) { return watcher.idsOf(each); });
  watcher.sources().listenTo(*shadow.context);
  return shadow;
}

void runOptimiser(Module& module, TargetMachine& machine, unsigned level,
                  function_ref<void(Managers&)> instrument) {
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = tuning.LoopInterleaving = true;
  tuning.LoopVectorization = tuning.SLPVectorization = true;
  Managers managers(&machine, tuning);
  instrument(managers);
  const std::array levels{OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
                          OptimizationLevel::O3};
  managers.builder.buildPerModuleDefaultPipeline(levels.at(level)).run(module, managers.modules);
}

void learnAfterEachPass(PassInstrumentationCallbacks& callbacks, Sources& sources) {
  // A pass may delete its loop or SCC, so the functions are noted before it runs.
  const auto units = std::make_shared<std::vector<SmallVector<WeakVH>>>();
  callbacks.registerBeforeNonSkippedPassCallback([units](StringRef, const Any& unit) {
    SmallVector<WeakVH>& functions = units->emplace_back();
    if (const auto* function = any_cast<const Function*>(&unit))
      functions.emplace_back(const_cast<Function*>(*function));
    else if (const auto* loop = any_cast<const Loop*>(&unit))
      functions.emplace_back((*loop)->getHeader()->getParent());
    else if (const auto* scc = any_cast<const LazyCallGraph::SCC*>(&unit))
      for (const LazyCallGraph::Node& node : **scc)
        functions.emplace_back(&node.getFunction());
  });
  const auto learn = [units, &sources](StringRef, const PreservedAnalyses& preserved) {
    for (Value* function : units->back())
      if (function && !preserved.areAllPreserved())
        sources.learn(*cast<Function>(function));
    units->pop_back();
  };
  callbacks.registerAfterPassInvalidatedCallback(learn);
  callbacks.registerAfterPassCallback([learn, &sources](StringRef pass, const Any& unit,
                                                        const PreservedAnalyses& preserved) {
    if (const auto* module = any_cast<const Module*>(&unit); module && !preserved.areAllPreserved())
      for (const Function& function : **module)
        sources.learn(function);
    learn(pass, preserved);
  });
}

} // namespace

void optimise(Module& module, const MakeMachine& makeMachine, unsigned level, Timeline& timeline) {
  ModuleWatcher& watcher = timeline.watcher();
  watcher.analyses().guard("the sources of instructions", [&] {
    if (const Shadow shadow = shadowOf(module, watcher); shadow.module)
      runOptimiser(*shadow.module, *makeMachine(module), level, [&](Managers& managers) {
        learnAfterEachPass(managers.callbacks, watcher.sources());
      });
  });
  runOptimiser(module, *makeMachine(module), level,
               [&](Managers& managers) { timeline.attach(managers.builder); });
  timeline.probe();
}

void learnSources(const Module& module, const MakeMachine& makeMachine, StringRef pipeline,
                  const std::set<std::string, std::less<>>& written, Timeline& timeline) {
  ModuleWatcher& watcher = timeline.watcher();
  watcher.analyses().guard("the sources of instructions", [&] {
    const Shadow shadow = shadowOf(module, watcher);
    if (!shadow.module)
      return;
    for (Function& function : *shadow.module)
      if (!written.contains(std::string_view(function.getName())))
        stripDebugInfo(function);
    const std::unique_ptr<TargetMachine> machine = makeMachine(module);
    Managers managers(machine.get());
    learnAfterEachPass(managers.callbacks, watcher.sources());
    ModulePassManager passes;
    if (!errorToBool(managers.builder.parsePassPipeline(passes, pipeline)))
      passes.run(*shadow.module, managers.modules);
  });
}

} // namespace lanescope::engine
