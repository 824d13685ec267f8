#include "core/engine/llvm/Probes.h"

#include "core/engine/llvm/Managers.h"
#include "core/engine/llvm/internals/Options.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/Attributor.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

/// A copy of a larger module would double the engine's memory.
constexpr std::size_t largestResolved = 200'000;
/// The Attributor walks the whole module for each state that it prints.
constexpr std::size_t largestWithStates = 2000;

// Attributor::run() goes on to rewrite the module, which deletes the calls that we ask about. The
// first half of it is private, but an explicit instantiation is allowed to name it.
void reachFixpoint(Attributor& attributor);
template <void (Attributor::*Member)()>
struct FixpointAccess {
  friend void reachFixpoint(Attributor& attributor) { (attributor.*Member)(); }
};
template struct FixpointAccess<&Attributor::runTillFixpoint>;

bool isQuestion(const Instruction& inst) {
  const auto* call = dyn_cast<CallBase>(&inst);
  return call &&
         (call->isIndirectCall() || call->getIntrinsicID() == Intrinsic::amdgcn_implicitarg_ptr);
}

struct Question {
  trace::Resolution answer;
  CallBase* call = nullptr;
  const AACallEdges* edges = nullptr;
  const AAPointerInfo* accesses = nullptr;
};

/// With the abstract attributes that amdgpu-attributor allows itself for the same questions.
void ask(Module& copy, TargetMachine* machine, bool closedWorld, std::vector<Question>& questions,
         const DenseMap<const Value*, trace::SymbolId>& symbols) {
  Managers managers(machine);
  AnalysisGetter getter(managers.functions);
  BumpPtrAllocator allocator;
  InformationCache cache(copy, getter, allocator, nullptr);
  CallGraphUpdater updater;
  DenseSet<const char*> allowed{
      &AACallEdges::ID,       &AAIndirectCallInfo::ID,        &AAPointerInfo::ID,
      &AAPotentialValues::ID, &AAPotentialConstantValues::ID, &AAUnderlyingObjects::ID};
  AttributorConfig config(updater);
  config.Allowed = &allowed;
  config.IsClosedWorldModule = closedWorld;
  config.DefaultInitializeLiveInternals = false;
  config.IPOAmendableCB = [](const Function& function) {
    return function.getCallingConv() == CallingConv::AMDGPU_KERNEL;
  };
  SetVector<Function*> functions;
  for (Function& function : copy)
    if (!function.isIntrinsic())
      functions.insert(&function);

  Attributor attributor(functions, cache, config);
  for (Question& question : questions) {
    if (question.call->isIndirectCall())
      question.edges =
          attributor.getOrCreateAAFor<AACallEdges>(IRPosition::callsite_function(*question.call));
    else
      question.accesses =
          attributor.getOrCreateAAFor<AAPointerInfo>(IRPosition::callsite_returned(*question.call));
  }
  reachFixpoint(attributor);

  for (auto& [answer, call, edges, accesses] : questions) {
    if (edges && edges->isValidState()) {
      answer.complete = !edges->hasUnknownCallee();
      for (const Function* callee : edges->getOptimisticEdges())
        answer.callees.push_back(symbols.lookup(callee));
    } else if (accesses && accesses->getState().isValidState()) {
      answer.complete = true;
      constexpr unsigned slotSize = trace::Resolution::slotSize;
      for (unsigned slot = 0; slot < 8 * sizeof answer.slots; ++slot)
        if (!accesses->forallInterferingAccesses(
                AA::RangeTy(std::int64_t{slot} * slotSize, slotSize),
                [](const AAPointerInfo::Access& access, bool) {
                  return access.getRemoteInst()->isDroppable();
                }))
          answer.slots |= 1U << slot;
    }
  }
}

} // namespace

void Probes::resolve(trace::StepIndex step) {
  const auto asksSomething = [](const Function& function) {
    return any_of(instructions(function), isQuestion);
  };
  if (std::exchange(resolved_, step) == step || !module_.getTargetTriple().isAMDGCN() ||
      watcher_.size() > largestResolved || none_of(module_, asksSomething))
    return;
  std::vector<Question> questions;
  const bool answered = watcher_.analyses().guard("the module's indirect calls", [&] {
    ValueToValueMapTy copies;
    const std::unique_ptr<Module> copy = CloneModule(module_, copies);
    DenseMap<const Value*, trace::SymbolId> symbols;
    for (const Function& function : module_) {
      const trace::SymbolId symbol = symbols[copies[&function]] = watcher_.symbolOf(function);
      for (const auto& [inst, id] : zip(instructions(function), watcher_.idsOf(function)))
        if (isQuestion(inst))
          questions.push_back({{.step = step, .function = symbol, .instruction = id},
                               cast<CallBase>(copies[&inst])});
    }
    ask(*copy, watcher_.analyses().machine(), closedWorld_, questions, symbols);
  });
  for (Question& question : questions)
    if (answered)
      writer_.add(std::move(question.answer));
}

void Probes::recordStates(StringRef pass, StringRef scc, trace::StepIndex step) {
  const bool amdgpu = pass == "amdgpu-attributor";
  const bool usesAttributor = amdgpu || pass.starts_with("attributor") ||
                              (pass.starts_with("openmp-opt") && module_.getModuleFlag("openmp"));
  if (!usesAttributor || watcher_.size() > largestWithStates)
    return;
  cl::opt<bool>& printStates = internals::attributorPrintsStates();
  const bool wanted = printStates;
  printStates = true;
  watcher_.analyses().guard("the Attributor's states", [&] {
    const std::unique_ptr<Module> copy = CloneModule(module_);
    Managers managers(watcher_.analyses().machine());
    managers.callbacks.registerShouldRunOptionalPassCallback([&](StringRef, const Any& unit) {
      const auto* const* component = any_cast<const LazyCallGraph::SCC*>(&unit);
      return !component || (*component)->getName() == scc;
    });
    ModulePassManager passes;
    if (!errorToBool(managers.builder.parsePassPipeline(
            passes, (pass + (amdgpu && closedWorld_ ? "<closed-world>" : "")).str())))
      passes.run(*copy, managers.modules);
  });
  printStates = wanted;

  // "[AAName] for CtxI '...' at position {fn:NAME [NAME@-1]} with state STATE"
  const std::string printed = transcript_.takeOutput();
  for (const StringRef line : split(printed, '\n')) {
    const auto [position, state] =
        line.rsplit(" at position {fn:").second.rsplit("@-1]} with state ");
    if (line.starts_with("[") && !state.empty())
      writer_.add(trace::Note{.step = step,
                              .kind = trace::NoteKind::State,
                              .name = line.drop_front().split(']').first.str(),
                              .function = position.take_front((position.size() - 2) / 2).str(),
                              .text = state.trim().str()});
  }
}

} // namespace lanescope::engine
