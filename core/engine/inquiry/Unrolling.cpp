// The reasons are looked for in the order of LLVM's LoopUnrollPass, with its own estimates and the
// target's own thresholds. Whether it unrolls is never worked out: the pass is run.
#include "core/engine/inquiry/Topics.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CodeMetrics.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using Preferences = TargetTransformInfo::UnrollingPreferences;

const CallBase* findCall(const Loop& loop, function_ref<bool(const CallBase&)> fits) {
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& inst : *block)
      if (const auto* call = dyn_cast<CallBase>(&inst); call && fits(*call))
        return call;
  return nullptr;
}

SmallVector<BasicBlock*> exitingBlocksOf(const Loop& loop) {
  SmallVector<BasicBlock*> blocks;
  loop.getExitingBlocks(blocks);
  return blocks;
}

/// The value from outside the loop that an exit compares with, and otherwise an exit's condition.
const Value* boundOf(const Loop& loop) {
  const Value* condition = nullptr;
  for (const BasicBlock* block : exitingBlocksOf(loop))
    if (const auto* branch = dyn_cast<BranchInst>(block->getTerminator())) {
      condition = branch->getCondition();
      if (const auto* compare = dyn_cast<ICmpInst>(condition))
        for (const Value* operand : compare->operand_values())
          if (!isa<Constant>(operand) && loop.isLoopInvariant(operand))
            return operand;
    }
  return condition;
}

/// Whether anything in the body rules out all unrolling.
bool tellOfBody(const Loop& loop, const UnrollCostEstimator& size, Teller& teller) {
  if (const CallBase* call = findCall(loop, std::mem_fn(&CallBase::cannotDuplicate)))
    teller.blocked() << Culprit{call} << " is " << Strong{"noduplicate"}
                     << ", so the body may not be copied.";
  else if (!size.canUnroll())
    teller.blocked() << "Its body may not be copied: it makes a token that is used outside it.";
  else if (const CallBase* candidate = findCall(loop,
                                                [](const CallBase& call) {
                                                  const Function* callee = call.getCalledFunction();
                                                  return callee && callee->hasLocalLinkage() &&
                                                         callee->hasOneLiveUse();
                                                });
           candidate && size.NumInlineCandidates > 0)
    teller.blocked() << "LLVM waits for " << Culprit{candidate}
                     << " to be inlined, since it is the only call of its function.";
  return teller.account.verdict == Teller::Verdict::Blocked;
}

void tellOfPart(const UnrollCostEstimator& size, const Preferences& wishes, Teller& teller) {
  if (const std::uint64_t twice = size.getUnrolledLoopSize(wishes, 2);
      twice > wishes.PartialThreshold)
    teller.blocked() << "Even two copies of its body have a size of "
                     << static_cast<std::int64_t>(twice) << ", over the "
                     << Strong{"partial threshold of " + std::to_string(wishes.PartialThreshold)}
                     << " (-unroll-partial-threshold).";
}

void tellOfKnownCount(unsigned count, const UnrollCostEstimator& size, const Preferences& wishes,
                      Teller& teller) {
  if (const std::uint64_t whole = size.getUnrolledLoopSize(wishes, count);
      whole >= wishes.Threshold)
    teller.blocked() << "It runs " << count << " times, and its body has a size of "
                     << static_cast<std::int64_t>(size.getRolledLoopSize())
                     << ". Unrolled, that is " << static_cast<std::int64_t>(whole) << ", and the "
                     << Strong{"threshold is " + std::to_string(wishes.Threshold)}
                     << " (-unroll-threshold).";
}

void tellOfPartOfKnown(const UnrollCostEstimator& size, const Preferences& wishes, Teller& teller) {
  if (wishes.Partial)
    tellOfPart(size, wishes, teller);
  else
    teller.say() << "This target unrolls no loop in part unless it is asked to.";
}

void tellOfUnknownCount(Loop& loop, ScalarEvolution& evolution, Teller& teller) {
  const bool countable = evolution.hasLoopInvariantBackedgeTakenCount(&loop);
  teller.blocked() << Strong{countable ? "Its trip count is not a constant"
                                       : "LLVM cannot work out its trip count"};
  if (const Value* bound = boundOf(loop))
    teller << ": it depends on " << Culprit{bound};
  teller << ".";
}

void tellOfPartOfUnknown(const Loop& loop, const UnrollCostEstimator& size,
                         const Preferences& wishes, Teller& teller) {
  if (const CallBase* call = findCall(loop, std::mem_fn(&CallBase::isConvergent));
      call && !size.ConvergenceAllowsRuntime)
    teller.say() << "Unrolling in part would need a second loop for the rest, and " << Culprit{call}
                 << " is " << Strong{"convergent"}
                 << ": lanes would then reach different copies of it.";
  else if (!wishes.Runtime)
    teller.say() << "This target unrolls such a loop only if it is asked to.";
  else
    tellOfPart(size, wishes, teller);
}

bool isMarkedDisabled(const Loop& loop) {
  return (hasUnrollTransformation(&loop) & TM_Disable) != 0;
}

void tellObstacle(Lab& lab, Loop& loop, Teller& teller) {
  ScalarEvolution& evolution = lab.get<ScalarEvolutionAnalysis>();
  const TargetTransformInfo& target = lab.get<TargetIRAnalysis>();
  const Preferences wishes = gatherUnrollingPreferences(
      &loop, evolution, target, nullptr, nullptr, lab.get<OptimizationRemarkEmitterAnalysis>(),
      static_cast<int>(lab.inquiry().level), {}, {}, {}, {}, {}, {});
  SmallPtrSet<const Value*, 8> assumed;
  CodeMetrics::collectEphemeralValues(&loop, &lab.get<AssumptionAnalysis>(), assumed);
  const UnrollCostEstimator size(&loop, target, assumed, wishes.BEInsns);
  if (tellOfBody(loop, size, teller))
    return;
  unsigned count = 0;
  for (const BasicBlock* block : exitingBlocksOf(loop))
    if (const unsigned own = evolution.getSmallConstantTripCount(&loop, block); own > 0)
      count = count == 0 ? own : std::min(count, own);
  if (count > 0)
    tellOfKnownCount(count, size, wishes, teller);
  else
    tellOfUnknownCount(loop, evolution, teller);
  if (isMarkedDisabled(loop))
    teller.blocked() << "It is marked " << Strong{"llvm.loop.unroll.disable"}
                     << ", by a pragma or by a pass that has unrolled it already.";
  else if (count > 0)
    tellOfPartOfKnown(size, wishes, teller);
  else
    tellOfPartOfUnknown(loop, size, wishes, teller);
}

std::vector<Remedy> remediesForUnrolling(const Loop& loop) {
  const auto hint = [&](StringRef name, unsigned value) {
    return
        [=, &loop](Trial& trial) { setHints(trial, loop, "llvm.loop.unroll.", {{name, value}}); };
  };
  std::vector<Remedy> remedies{
      {"give the loop the hint llvm.loop.unroll.enable", "put `#pragma unroll` before the loop",
       hint("llvm.loop.unroll.enable", 0)},
      {"give the loop the hint llvm.loop.unroll.count 4", "put `#pragma unroll 4` before the loop",
       hint("llvm.loop.unroll.count", 4)}};
  if (const Value* bound = boundOf(loop); bound && loop.isLoopInvariant(bound) &&
                                          bound->getType()->isIntegerTy() &&
                                          bound->getType()->getIntegerBitWidth() > 4) {
    const Remedy constant{"make its bound a constant, such as 8",
                          "make its bound a constant, such as 8", [bound](Trial& trial) {
                            trial.copyOf(bound)->replaceAllUsesWith(
                                ConstantInt::get(bound->getType(), 8));
                          }};
    remedies.push_back(constant);
    remedies.push_back(both(constant, remedies.front()));
  }
  return remedies;
}

} // namespace

void setHints(Trial& trial, const Loop& loop, StringRef prefix,
              ArrayRef<std::pair<StringRef, unsigned>> hints) {
  LLVMContext& context = trial.module().getContext();
  SmallVector<MDNode*> nodes;
  for (const auto& [name, value] : hints) {
    SmallVector<Metadata*, 2> operands{MDString::get(context, name)};
    if (value > 0)
      operands.push_back(ConstantAsMetadata::get(ConstantInt::get(
          name.ends_with(".enable") ? Type::getInt1Ty(context) : Type::getInt32Ty(context),
          value)));
    nodes.push_back(MDNode::get(context, operands));
  }
  MDNode* const id = makePostTransformationMetadata(context, loop.getLoopID(), {prefix}, nodes);
  SmallVector<BasicBlock*> latches;
  loop.getLoopLatches(latches);
  for (const BasicBlock* latch : latches)
    trial.copyOf(latch->getTerminator())->setMetadata(LLVMContext::MD_loop, id);
}

protocol::Account accountOfUnrolling(Lab& lab, Loop& loop, const Instruction& branch) {
  Teller teller(lab, protocol::Account::Topic::Unrolling, branch);
  if (tellIfUnoptimised(lab.function(), teller))
    return teller.account;
  const auto unrolls = [&](Trial& trial) -> std::optional<std::string> {
    for (const Heard& heard :
         trial.run({"loop-unroll<O" + std::to_string(lab.inquiry().level) + '>'}))
      if (heard.passed && heard.block == loop.getHeader() &&
          (isMarkedDisabled(loop) ? heard.name == "FullyUnrolled" : heard.name != "Peeled"))
        return heard.text;
    return std::nullopt;
  };
  if (teller.tellIfPossible("loop-unroll", unrolls))
    return teller.account;
  tellObstacle(lab, loop, teller);
  teller.orUnknown();
  teller.offer(remediesForUnrolling(loop), unrolls);
  return teller.account;
}

} // namespace lanescope::engine
