#include "core/engine/llvm/BackEnd.h"

#include "core/diff/Subsequence.h"
#include "core/engine/Stopwatch.h"
#include "core/engine/llvm/Managers.h"
#include "core/text/Assembly.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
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
    if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile))
      errors = "the target writes no assembly";
    else
      passes.run(module);
  });
  if (failure || !errors.empty())
    return createStringError(failure.value_or(errors));
  return std::string(assembly);
}

/// The shadow's assembly, with a line for every instruction. Empty if there is none.
std::string emitWithLines(Shadow shadow, const MakeMachine& makeMachine) {
  if (!shadow.module)
    return {};
  // Otherwise an instruction that has no line seems to have that of the one before.
  cl::Option& unknownLines = *cl::getRegisteredOptions()["use-unknown-locations"];
  unknownLines.addOccurrence(0, unknownLines.ArgStr, "Enable");
  auto assembly = expectedToOptional(emit(*shadow.module, makeMachine(*shadow.module)));
  unknownLines.reset();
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

/// PTX has no dots in names, and ELF marks a private one.
std::string spellingInAssembly(StringRef name) {
  name.consume_front(".L");
  std::string plain;
  for (const char c : name)
    plain += isAlnum(c) || c == '_' || c == '$' ? std::string(1, c) : "_$_";
  return plain;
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

Expected<std::string> generateCode(Module& module, const MakeMachine& makeMachine,
                                   Timeline& timeline, trace::Writer& writer) {
  ModuleWatcher& watcher = timeline.watcher();
  std::map<trace::SymbolId, trace::Change> changes;
  for (const trace::Change& state : watcher.states())
    changes[state.symbol] = {writer.nextStep(), state.module, state.symbol, {}, {}, state.rank};
  std::map<std::string, std::pair<trace::SymbolId, trace::Version>> functions;
  for (const Function& function : module)
    if (!function.isDeclaration())
      functions[spellingInAssembly(function.getName())] = {watcher.symbolOf(function),
                                                           watcher.outline(function)};
    else if (!function.isIntrinsic())
      changes.erase(watcher.symbolOf(function)); // It stays as it is.

  trace::Step step = timeline.stepFor("codegen", "CodeGen", 0);
  writer.setRunning({step.pass, step.unit.name});
  Shadow shadow = shadowOf(module, watcher);
  const Stopwatch clock;
  Expected<std::string> assembly = emit(module, makeMachine(module));
  if (!assembly)
    return assembly;
  step.seconds = clock.seconds();
  const auto withLines = text::splitAssembly(emitWithLines(std::move(shadow), makeMachine));

  trace::Body header{.language = trace::Language::Asm};
  std::size_t copied = 0;
  for (text::AssemblyFunction& function : text::splitAssembly(*assembly)) {
    const auto found = functions.find(spellingInAssembly(function.name));
    if (found == functions.end())
      continue; // The back end made it, and it stays with the text around the functions.
    auto& [symbol, version] = found->second;
    header.text += assembly->substr(copied, function.offset - copied) + trace::memberMark +
                   std::to_string(symbol.value) + '\n';
    copied = function.offset + function.body.text.size();

    const auto twin = std::ranges::find(withLines, function.name, &text::AssemblyFunction::name);
    changes[symbol].identities =
        writer.attach(identify(function, twin == withLines.end() ? nullptr : &*twin, writer));
    version.language = trace::Language::Asm;
    version.totals = {.instructions = std::ssize(function.body.instructions)};
    version.traits.clear();
    std::erase_if(version.calls, [&](const trace::Call& call) {
      return changes.contains(call.callee) &&
             none_of(functions, [&](const auto& each) { return each.second.first == call.callee; });
    });
    version.body = writer.attach(std::move(function.body));
    changes[symbol].version = writer.add(std::move(version));
  }
  header.text += assembly->substr(copied);
  // The header is the first symbol that a watcher makes.
  changes.begin()->second.version = writer.add(trace::Version{.kind = trace::SymbolKind::Header,
                                                              .language = trace::Language::Asm,
                                                              .body = writer.attach(header)});
  for (const auto& entry : changes)
    writer.add(entry.second);
  step.language = trace::Language::Asm;
  step.changed = true;
  writer.add(step);
  return assembly;
}

} // namespace lanescope::engine
