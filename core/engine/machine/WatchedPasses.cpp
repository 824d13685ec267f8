#include "core/engine/machine/WatchedPasses.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/PassInfo.h>

namespace lanescope::engine {

using namespace llvm;

class WatchedPasses::FunctionHook : public FunctionPass {
public:
  FunctionHook(CodeGenSteps& steps, const CodeGenPass* ended, ArrayRef<AnalysisID> needs)
      : FunctionPass(id), steps_(steps), ended_(ended), needs_(needs) {}

  StringRef getPassName() const override { return "Lanescope's recorder"; }

  void getAnalysisUsage(AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    for (const AnalysisID needed : needs_)
      usage.addRequiredID(needed);
  }

  bool runOnFunction(Function& function) override {
    if (ended_)
      steps_.end(*ended_, &function, together);
    if (next)
      steps_.begin(*next, &function);
    if (liftsStamps)
      steps_.liftStamps(function);
    return false;
  }

  std::vector<const CodeGenPass*> together;
  const CodeGenPass* next = nullptr;
  bool liftsStamps = false;

private:
  static inline char id = 0;
  CodeGenSteps& steps_;
  const CodeGenPass* ended_;
  SmallVector<AnalysisID> needs_;
};

class WatchedPasses::ModuleHook : public ModulePass {
public:
  explicit ModuleHook(std::function<void()> act) : ModulePass(id), act_(std::move(act)) {}

  StringRef getPassName() const override { return "Lanescope's recorder"; }
  void getAnalysisUsage(AnalysisUsage& usage) const override { usage.setPreservesAll(); }
  bool runOnModule(Module& /*module*/) override {
    act_();
    return false;
  }

private:
  static inline char id = 0;
  std::function<void()> act_;
};

const CodeGenPass& WatchedPasses::describe(const PassInfo* info, StringRef title) {
  // A few passes are not registered, and have only a title.
  std::string name =
      info && !info->getPassArgument().empty() ? info->getPassArgument().str() : title.lower();
  std::ranges::replace(name, ' ', '-');
  return passes_.emplace_back(steps_.describe(
      name, title, name != "verify" && name != "machineverifier" && name != "lcssa-verification"));
}

WatchedPasses::FunctionHook& WatchedPasses::addHook(const CodeGenPass* ended,
                                                    ArrayRef<AnalysisID> needs) {
  last_ = new FunctionHook(steps_, ended, needs);
  PassManager::add(last_);
  return *last_;
}

void WatchedPasses::announce(const CodeGenPass& next) {
  (last_ ? *last_ : addHook(nullptr)).next = &next;
}

void WatchedPasses::endLoopPasses() {
  if (!onLoops_.empty())
    addHook(onLoops_.back()).together.assign(onLoops_.begin(), onLoops_.end() - 1);
  onLoops_.clear();
}

void WatchedPasses::watchRequirements(const Pass& pass) {
  AnalysisUsage usage;
  pass.getAnalysisUsage(usage);
  const ArrayRef<AnalysisID> required = usage.getRequiredSet();
  for (const auto& [place, id] : enumerate(required)) {
    const PassInfo* info = Pass::lookupPassInfo(id);
    if (!info || info->isAnalysis() || !info->getNormalCtor() ||
        (last_ ? *last_ : addHook(nullptr))
            .getResolver()
            ->getPMDataManager()
            .findAnalysisPass(id, true))
      continue;
    if (const std::unique_ptr<Pass> sample(info->createPass());
        sample->getPassKind() == PT_Function) {
      const CodeGenPass& needed = describe(info, sample->getPassName());
      announce(needed);
      // With all that the pass asks for before it, so that they run in the same order.
      addHook(&needed, required.take_front(place + 1));
    }
  }
}

void WatchedPasses::add(Pass* pass) {
  add(pass, false);
}

void WatchedPasses::add(Pass* pass, bool named) {
  if (closed_ || pass->getAsImmutablePass())
    return PassManager::add(pass);
  const PassKind kind = pass->getPassKind();
  const PassInfo* info = Pass::lookupPassInfo(pass->getPassID());
  const bool onLoops = kind == PT_Loop || kind == PT_Region;
  if (kind != loopKind_)
    endLoopPasses();

  const bool opensManager = pass->getPassName() == "DummyCGSCCPass";
  if (opensManager || (info && info->isAnalysis() && !named && kind != PT_CallGraphSCC)) {
    last_ = kind == PT_Function ? last_ : nullptr;
    return PassManager::add(pass);
  }
  const CodeGenPass& described = describe(info, pass->getPassName());
  if (kind == PT_Module) {
    last_ = nullptr;
    PassManager::add(new ModuleHook([&] { steps_.begin(described, nullptr); }));
    PassManager::add(pass);
    return PassManager::add(new ModuleHook([&] { steps_.end(described, nullptr); }));
  }

  if (kind != PT_CallGraphSCC && onLoops_.empty()) {
    watchRequirements(*pass);
    announce(described);
  }
  printer_ = dynamic_cast<AsmPrinter*>(pass);
  closed_ = printer_ || pass->getPassID() == &MIRPrintingPassID;
  if (closed_)
    last_->liftsStamps = !printer_;
  PassManager::add(pass);
  last_ = nullptr;
  if (onLoops) {
    onLoops_.push_back(&described);
    loopKind_ = kind;
  } else if (!closed_) {
    addHook(&described);
  }
}

} // namespace lanescope::engine
