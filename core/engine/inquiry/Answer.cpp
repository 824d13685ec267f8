#include "core/engine/inquiry/Answer.h"

#include "core/engine/Serve.h"
#include "core/engine/inquiry/Topics.h"
#include "core/engine/llvm/internals/Options.h"
#include "core/sandbox/Confinement.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

void takeFlags(std::vector<std::string> flags) {
  std::erase_if(flags, [](const std::string& flag) {
    return !internals::isLibraryOption(plan::flagName(flag));
  });
  const std::vector<char*> arguments = makeArguments("opt", std::move(flags));
  cl::ParseCommandLineOptions(static_cast<int>(arguments.size()) - 1, arguments.data());
}

/// The innermost that the branch starts, repeats or leaves.
Loop* loopOf(const Instruction& branch, const LoopInfo& loops) {
  const BasicBlock* block = branch.getParent();
  Loop* loop = branch.isTerminator() ? loops.getLoopFor(block) : nullptr;
  return loop && (loop->getHeader() == block || loop->isLoopLatch(block) ||
                  loop->isLoopExiting(block))
             ? loop
             : nullptr;
}

/// `seen` has the loops and variables that have their accounts.
void addMissed(Lab& lab, Value& value, SmallPtrSetImpl<const void*>& seen,
               std::vector<protocol::Account>& all) {
  auto* const inst = dyn_cast<Instruction>(&value);
  if (Loop* loop = inst ? loopOf(*inst, lab.get<LoopAnalysis>()) : nullptr;
      loop && seen.insert(loop).second) {
    all.push_back(accountOfUnrolling(lab, *loop, *inst));
    all.push_back(accountOfVectorising(lab, *loop, *inst));
  }
  if (auto* call = dyn_cast<CallBase>(&value);
      call && !call->isInlineAsm() && !isa<IntrinsicInst>(call))
    all.push_back(accountOfInlining(lab, *call));
  // On AMDGPU a variable is used through a cast, which has its name and its line.
  const auto* variable = dyn_cast<AllocaInst>(value.stripPointerCasts());
  if (variable && seen.insert(variable).second)
    all.push_back(accountOfPromotion(lab, *variable));
  if (auto account = variable ? std::nullopt : accountOfAddressSpace(lab, value))
    all.push_back(std::move(*account));
}

} // namespace

protocol::Accounts answer(const protocol::Inquiry& inquiry) {
  sandbox::confine(sandbox::Plugins::Refused);
  InitializeAllTargets();
  InitializeAllTargetMCs();
  takeFlags(inquiry.flags);
  // None is destroyed, since that takes time.
  SMDiagnostic error;
  Module* const module = parseIRFile("-", error, *new LLVMContext).release();
  if (!module)
    throw std::runtime_error("our own LLVM cannot read the module: " + error.getMessage().str());
  static Lab& lab = *new Lab(*module, inquiry);

  protocol::Accounts accounts;
  SmallPtrSet<const void*, 8> seen;
  for (const trace::ValueIndex index : inquiry.missed)
    if (Value* value = lab.valueAt(index))
      addMissed(lab, *value, seen, accounts.all);
  if (const auto* inst =
          inquiry.cost ? dyn_cast_if_present<Instruction>(lab.valueAt(*inquiry.cost)) : nullptr)
    accounts.all.push_back(accountOfCost(lab, *inst));
  return accounts;
}

} // namespace lanescope::engine
