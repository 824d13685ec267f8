#include "core/engine/llvm/Analyses.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/CrashRecoveryContext.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using BlockIndices = DenseMap<const BasicBlock*, trace::BlockIndex>;

constexpr trace::PerCostKind<TargetTransformInfo::TargetCostKind> llvmCostKinds{
    {TargetTransformInfo::TCK_RecipThroughput, TargetTransformInfo::TCK_Latency,
     TargetTransformInfo::TCK_CodeSize, TargetTransformInfo::TCK_SizeAndLatency}};

trace::Uniformity verdict(bool divergent) {
  return divergent ? trace::Uniformity::Divergent : trace::Uniformity::Uniform;
}

trace::Seed seedOf(const Value& value, const TargetTransformInfo& target) {
  switch (target.getInstructionUniformity(&value)) {
  case InstructionUniformity::NeverUniform:
    return trace::Seed::SourceOfDivergence;
  case InstructionUniformity::AlwaysUniform:
    return trace::Seed::AlwaysUniform;
  default:
    return trace::Seed::None;
  }
}

void addCosts(const Function& function, const TargetTransformInfo& target, trace::Body& body) {
  for (auto [inst, facts] : zip(instructions(function), body.instructions))
    for (const trace::CostKind kind : trace::costKinds) {
      const InstructionCost cost = target.getInstructionCost(&inst, llvmCostKinds[kind]);
      facts.costs[kind] = cost.isValid() ? trace::Cost{trace::Cost::State::Known, cost.getValue()}
                                         : trace::Cost{trace::Cost::State::Invalid};
    }
}

void addCycles(const CycleInfo& cycles, const BlockIndices& indices, trace::Body& body) {
  for (const Cycle* outermost : cycles.toplevel_cycles())
    for (const Cycle* cycle : depth_first(outermost)) {
      trace::Cycle& described = body.cycles.emplace_back();
      for (const BasicBlock* entry : cycle->entries())
        described.entries.push_back(indices.at(entry));
      for (const BasicBlock* block : cycle->blocks())
        described.blocks.push_back(indices.at(block));
    }
}

/// Marks the blocks that are control dependent on a divergent branch, directly or through others.
void markDivergentControl(Function& function, UniformityInfo& uniformity,
                          const BlockIndices& indices, trace::Body& body) {
  SmallVector<const BasicBlock*> branches;
  for (const BasicBlock& block : function)
    if (succ_size(&block) > 1 && uniformity.hasDivergentTerminator(block))
      branches.push_back(&block);
  if (branches.empty())
    return;

  const PostDominatorTree tree(function);
  SmallPtrSet<const BasicBlock*, 16> seen(branches.begin(), branches.end());
  while (!branches.empty()) {
    const BasicBlock* branch = branches.pop_back_val();
    const DomTreeNode* join = tree.getNode(branch)->getIDom();
    for (const BasicBlock* successor : successors(branch))
      for (const DomTreeNode* node = tree.getNode(successor); node != join && node->getBlock();
           node = node->getIDom()) {
        body.blocks[indices.at(node->getBlock())].underDivergentControl = true;
        if (succ_size(node->getBlock()) > 1 && seen.insert(node->getBlock()).second)
          branches.push_back(node->getBlock());
      }
  }
}

bool hasFeature(const MCSubtargetInfo& subtarget, StringRef name) {
  const auto features = subtarget.getAllProcessorFeatures();
  const auto* found = lower_bound(features, name);
  return found != features.end() && found->Key == name && subtarget.hasFeature(found->Value);
}

void describe(const MCSubtargetInfo& subtarget, trace::Target& target) {
  const auto has = [&](StringRef feature) { return hasFeature(subtarget, feature); };
  target.cpu = subtarget.getCPU().str();
  if (!subtarget.getTargetTriple().isAMDGCN())
    return;
  target.hasClusters = has("clusters");
  target.hasApertureRegisters = has("aperture-regs");
  target.hasDoorbellId = has("gfx9-insts");
  target.hasAgprs = has("gfx90a-insts");
  target.waveSize = has("wavefrontsize32") ? 32 : 64;
  // LLVM installs no header that gives this.
  target.mostWavesPerUnit = has("gfx90a-insts")    ? 8
                            : has("gfx10-3-insts") ? 16
                            : has("gfx10-insts")   ? 20
                                                   : 10;
}

} // namespace

void Analyses::analyse(Function& function, trace::Body& body, trace::Version& version) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([] { return UniformityInfoAnalysis(); });
  analyses.registerPass(
      [&] { return machine_ ? machine_->getTargetIRAnalysis() : TargetIRAnalysis(); });

  const TargetTransformInfo& target = analyses.getResult<TargetIRAnalysis>(function);
  version.target.hasDivergence = target.hasBranchDivergence();
  if (const MCSubtargetInfo* subtarget =
          machine_ ? machine_->getSubtargetImpl(function) : nullptr) {
    describe(*subtarget, version.target);
  }
  if (function.isDeclaration())
    return;

  UniformityInfo& uniformity = analyses.getResult<UniformityInfoAnalysis>(function);
  const bool canDiverge = target.hasBranchDivergence(&function);
  version.target.singleLane = version.target.hasDivergence && !canDiverge;
  for (auto [argument, facts] : zip(function.args(), body.arguments)) {
    facts.uniformity = verdict(uniformity.isDivergent(&argument));
    facts.seed = canDiverge ? seedOf(argument, target) : trace::Seed::None;
  }
  for (auto [inst, facts] : zip(instructions(function), body.instructions)) {
    facts.uniformity =
        verdict(inst.isTerminator() ? uniformity.hasDivergentTerminator(*inst.getParent())
                                    : uniformity.isDivergent(static_cast<const Value*>(&inst)));
    facts.seed = canDiverge ? seedOf(inst, target) : trace::Seed::None;
  }

  BlockIndices indices;
  for (const BasicBlock& block : function)
    indices.try_emplace(&block, indices.size());
  addCycles(analyses.getResult<CycleAnalysis>(function), indices, body);
  markDivergentControl(function, uniformity, indices, body);
  addCosts(function, target, body);
}

void Analyses::run(Function& function, trace::Body& body, trace::Version& version) {
  version.analysed = guard('@' + version.name, [&] { analyse(function, body, version); }) &&
                     !function.isDeclaration();
}

bool Analyses::guard(const std::string& subject, function_ref<void()> work) {
  transcript_.setObserving(true);
  const auto failure = attempt(work);
  transcript_.setObserving(false);
  if (failure)
    transcript_.warn("LLVM's analyses gave up on " + subject + " (" + *failure +
                     "), so some facts are unknown");
  return !failure;
}

std::optional<std::string> attempt(function_ref<void()> work) {
  std::string reason = "a crash";
  const ScopedFatalErrorHandler onFatalError(
      [](void* into, const char* message, bool) {
        *static_cast<std::string*>(into) = message;
        CrashRecoveryContext::GetCurrent()->HandleExit(1);
      },
      &reason);
  // Enabled only for now, since its handlers would otherwise stand in front of the driver's.
  CrashRecoveryContext::Enable();
  const bool finished = CrashRecoveryContext().RunSafely(work);
  CrashRecoveryContext::Disable();
  return finished ? std::nullopt : std::optional(reason);
}

} // namespace lanescope::engine
