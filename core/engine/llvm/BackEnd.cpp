#include "core/engine/llvm/BackEnd.h"

#include "core/diff/Subsequence.h"
#include "core/engine/Stopwatch.h"
#include "core/engine/dumps/Driver.h"
#include "core/engine/llvm/Managers.h"
#include "core/text/Assembly.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

Shadow shadowOf(const Module& module, ModuleWatcher& watcher) {
  return engine::shadowOf(module, [&](const Function& each) { return watcher.idsOf(each); });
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

Expected<std::string> emit(Module& module, std::unique_ptr<TargetMachine> machine) {
  // Left to itself, LLVM would print an error and exit.
  std::string errors;
  module.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  module.getContext().setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo* info, void* into) {
        raw_string_ostream stream(*static_cast<std::string*>(into));
        DiagnosticPrinterRawOStream printer(stream);
        if (info->getSeverity() == DS_Error)
          info->print(printer);
      },
      &errors);
  SmallString<0> assembly;
  const auto failure = attempt([&] {
    raw_svector_ostream stream(assembly);
    legacy::PassManager passes;
    passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile))
      errors = "the target writes no assembly";
    else
      passes.run(module);
  });
  if (failure || !errors.empty())
    return createStringError(failure.value_or(errors));
  return std::string(assembly);
}

/// Sets LLVM's flags for as long as it lives.
class Flags {
public:
  explicit Flags(const std::vector<std::string>& flags) {
    for (const StringRef flag : flags) {
      const auto [name, values] = flag.drop_front().split('=');
      cl::Option* option = options_.emplace_back(cl::getRegisteredOptions()[name]);
      SmallVector<StringRef> each;
      values.split(each, ',');
      for (const StringRef value : each)
        option->addOccurrence(0, name, value);
    }
  }
  ~Flags() { std::ranges::for_each(options_, &cl::Option::reset); }
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;

private:
  std::vector<cl::Option*> options_;
};

/// The shadow's assembly, with a line for every instruction. Empty if there is none.
std::string emitWithLines(Shadow shadow, const MakeMachine& makeMachine) {
  if (!shadow.module)
    return {};
  // Otherwise an instruction that has no line seems to have that of the one before.
  const Flags unknownLines({"-use-unknown-locations=Enable"});
  std::unique_ptr<TargetMachine> machine = makeMachine(*shadow.module);
  machine->Options.MCOptions.AsmVerbose = true; // For the counts of registers.
  auto assembly = expectedToOptional(emit(*shadow.module, std::move(machine)));
  if (!assembly) { // A back end that gave up leaves the module in no state to be destroyed.
    std::ignore = shadow.module.release();
    std::ignore = shadow.context.release();
  }
  return assembly.value_or("");
}

std::vector<trace::InstructionId> identify(const text::AssemblyFunction& function,
                                           const text::AssemblyFunction* shadow,
                                           trace::Writer& writer) {
  std::vector<trace::InstructionId> ids(function.mnemonics.size());
  std::ranges::generate(ids, [&] { return writer.newInstruction(); });
  const auto keys = [](const text::AssemblyFunction& of) {
    diff::Keys hashes;
    std::ranges::transform(of.mnemonics, std::back_inserter(hashes), std::hash<std::string>());
    return hashes;
  };
  if (shadow)
    for (const auto& [own, other] : diff::commonSubsequence(keys(function), keys(*shadow)))
      if (const trace::InstructionId source = idAtLine(shadow->sourceLines[other]); source.valid())
        writer.add(trace::Derivation{writer.nextStep(), ids[own], source});
  return ids;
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

BackEnd::BackEnd(const Module& module, Timeline& timeline, Recording& recording)
    : recording_(recording), step_(timeline.stepFor("codegen", "CodeGen", 0)),
      shadow_(shadowOf(module, timeline.watcher())) {
  ModuleWatcher& watcher = timeline.watcher();
  std::map<trace::SymbolId, const Function*> functions;
  for (const Function& function : module)
    functions[watcher.symbolOf(function)] = &function;
  for (const trace::Change& state : watcher.states()) {
    dump::Recorder::Known& known = known_.emplace_back(state);
    if (const Function* function = functions[state.symbol]) {
      raw_string_ostream name(known.function);
      function->printAsOperand(name, false, &module);
      known.ids = watcher.idsOf(*function);
    }
  }
  raw_string_ostream(text_) << module;
}

Expected<std::string> BackEnd::generate(Module& module, const MakeMachine& makeMachine) {
  // The dumps gather in memory, and come to some hundred times the module.
  constexpr std::size_t largestStepped = std::size_t{1} << 20;
  trace::Writer& writer = recording_.writer;
  dump::Recorder recorder(writer, {.llvmMajor = LLVM_VERSION_MAJOR});
  const bool stepped = text_.size() <= largestStepped;
  const std::vector<std::string> dumps =
      stepped ? legacyDumpFlags(text_) : std::vector<std::string>();
  recorder.takeOver(step_.module, step_.parent, known_, std::move(text_));
  if (!stepped)
    recording_.transcript.warn(
        "The module is more than 1 MiB of text, so code generation is one step");
  writer.setRunning({step_.pass, step_.unit.name});
  const Stopwatch clock;
  Expected<std::string> assembly = [&] {
    const Flags flags(dumps);
    return emit(module, makeMachine(module));
  }();
  const float seconds = clock.seconds();
  recorder.feed(recording_.transcript.takeErrors());
  if (!assembly)
    return assembly;
  recorder.flush();
  const auto withLines = text::splitAssembly(emitWithLines(std::move(shadow_), makeMachine));
  recorder.addAssembly(
      *assembly,
      [&](text::AssemblyFunction& function) {
        const auto twin =
            std::ranges::find(withLines, function.name, &text::AssemblyFunction::name);
        if (twin != withLines.end() && function.resources.empty())
          function.resources = twin->resources;
        return identify(function, twin == withLines.end() ? nullptr : &*twin, writer);
      },
      seconds);
  return assembly;
}

} // namespace lanescope::engine
