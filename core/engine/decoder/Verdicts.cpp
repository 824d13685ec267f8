#include "core/engine/decoder/Verdicts.h"

#include "core/engine/llvm/Analyses.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace lanescope::engine {

using namespace llvm;

namespace {

/// AMDGPU's masks of control flow, in which the simulator keeps only each lane's own bit right.
DenseSet<const Value*> masksIn(const Function& function) {
  DenseSet<const Value*> masks;
  std::vector<const Value*> open;
  for (const Instruction& instruction : instructions(function))
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction);
        call &&
        is_contained({Intrinsic::amdgcn_if, Intrinsic::amdgcn_else, Intrinsic::amdgcn_if_break},
                     call->getIntrinsicID()))
      open.push_back(call);
  while (!open.empty()) {
    const Value* const mask = open.back();
    open.pop_back();
    if (masks.insert(mask).second)
      copy_if(mask->users(), std::back_inserter(open),
              [](const User* user) { return isa<PHINode, ExtractValueInst>(user); });
  }
  return masks;
}

} // namespace

Verdicts::Verdicts(const Module& module, const std::string& cpu, const std::string& features) {
  const Triple& triple = module.getTargetTriple();
  if (!triple.isAMDGCN() && !triple.isNVPTX())
    return;
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  (triple.isNVPTX() ? LLVMInitializeNVPTXTarget : LLVMInitializeAMDGPUTarget)();
  std::string unknown;
  if (const Target* target = TargetRegistry::lookupTarget(triple, unknown))
    machine_.reset(
        target->createTargetMachine(triple, cpu, triple.isNVPTX() ? "" : features, {}, {}));
}

DenseSet<const Instruction*> Verdicts::claimsIn(Function& function) const {
  if (!machine_)
    return {};
  FunctionAnalysisManager analyses = analysesFor(machine_.get());
  if (!analyses.getResult<TargetIRAnalysis>(function).hasBranchDivergence(&function))
    return {};
  const CycleInfo& cycles = analyses.getResult<CycleAnalysis>(function);
  const UniformityInfo& uniformity = analyses.getResult<UniformityInfoAnalysis>(function);

  const DenseSet<const Value*> masks = masksIn(function);
  DenseSet<const Instruction*> claims;
  for (const Instruction& instruction : instructions(function)) {
    const auto mayDiffer = [&](const Value* operand) {
      const auto* source = dyn_cast<Instruction>(operand);
      const Cycle* const cycle = source ? cycles.getCycle(source->getParent()) : nullptr;
      return isa<Argument>(operand)
                 ? !function.hasKernelCallingConv()
                 : source && (uniformity.isDivergent(operand) ||
                              (cycle && !cycle->contains(instruction.getParent())));
    };
    if (!instruction.getType()->isVoidTy() && !masks.contains(&instruction) &&
        uniformity.isUniform(static_cast<const Value*>(&instruction)) &&
        (isa<PHINode, CallBase>(instruction) || instruction.mayReadFromMemory() ||
         any_of(instruction.operand_values(), mayDiffer)))
      claims.insert(&instruction);
  }
  return claims;
}

} // namespace lanescope::engine
