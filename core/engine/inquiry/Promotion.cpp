// Why a variable still lies in memory. Whether it must is asked of sroa and amdgpu-promote-alloca.
#include "core/engine/inquiry/Topics.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

/// The uses of a variable's address that may keep it in memory.
struct Obstacles {
  explicit Obstacles(const AllocaInst& variable) {
    SmallSetVector<const Value*, 16> pointers;
    pointers.insert(&variable);
    for (std::size_t next = 0; next < pointers.size(); ++next)
      for (const Use& use : pointers[next]->uses())
        if (const auto* user = cast<Instruction>(use.getUser()); sort(*user, use))
          pointers.insert(user);
  }

  /// Returns whether the user is an address in the variable too.
  bool sort(const Instruction& user, const Use& use) {
    const auto* step = dyn_cast<GetElementPtrInst>(&user);
    const auto* transfer = dyn_cast<MemIntrinsic>(&user);
    if (step && !step->hasAllConstantIndices())
      indexed.push_back(step);
    else if (isa<PHINode, SelectInst>(user))
      chosen.push_back(&user);
    else if (user.isVolatile())
      volatiles.push_back(&user);
    else if (transfer ? !isa<Constant>(transfer->getLength())
                      : !step && !isa<LoadInst, AddrSpaceCastInst, BitCastInst>(user) &&
                            !user.isLifetimeStartOrEnd() && !user.isDroppable() &&
                            (!isa<StoreInst>(user) || use.getOperandNo() != 1))
      escapes.push_back(&user);
    return isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, PHINode, SelectInst>(user);
  }

  SmallVector<const GetElementPtrInst*> indexed;
  SmallVector<const Instruction*> chosen;
  SmallVector<const Instruction*> volatiles;
  SmallVector<const Instruction*> escapes;
};

const Value* indexOf(const GetElementPtrInst& step) {
  return find_if(step.indices(), [](const Use& index) { return !isa<ConstantInt>(index); })->get();
}

void tellObstacles(const AllocaInst& variable, const Obstacles& found, Teller& teller) {
  const auto end = [&](std::size_t count) {
    if (count > 1)
      teller << " There " << (count == 2 ? "is " : "are ") << static_cast<std::int64_t>(count) - 1
             << " more like that.";
  };
  if (!isa<Constant>(variable.getArraySize()))
    teller.blocked() << Strong{"Its size is not a constant"} << ": it is "
                     << Culprit{variable.getArraySize()} << ".";
  else if (!variable.isStaticAlloca())
    teller.blocked() << "It is " << Strong{"not in the entry block"} << ", where alone sroa looks.";
  if (!found.escapes.empty()) {
    teller.blocked() << Strong{"Its address escapes"} << ", at " << Culprit{found.escapes.back()}
                     << ", and a register has none.";
    end(found.escapes.size());
  }
  if (!found.indexed.empty()) {
    teller.blocked() << Culprit{found.indexed.back()} << " reaches into it at "
                     << Strong{"an index that is not a constant"} << ", "
                     << *indexOf(*found.indexed.back()) << ", and registers cannot be indexed.";
    end(found.indexed.size());
  }
  if (!found.volatiles.empty()) {
    teller.blocked() << Culprit{found.volatiles.back()} << " is " << Strong{"volatile"}
                     << ", so it must reach memory.";
    end(found.volatiles.size());
  }
  if (!found.chosen.empty() && teller.account.verdict != Teller::Verdict::Blocked)
    teller.blocked() << Culprit{found.chosen.back()} << " "
                     << Strong{"chooses between its address and another"}
                     << ". Choose between the values instead.";
}

std::vector<Remedy> remediesForPromotion(Lab& lab, const Obstacles& found) {
  const Remedy inlined{"inline the calls that get its address",
                       "mark the functions that get its address `__forceinline__`",
                       [&](Trial& trial) {
                         InlineFunctionInfo unused;
                         for (const Instruction* escape : found.escapes)
                           if (auto* call = dyn_cast_if_present<CallBase>(trial.copyOf(escape)))
                             InlineFunction(*call, unused);
                       }};
  const Remedy unrolled{
      "give the loops that index it the hint llvm.loop.unroll.enable",
      "put `#pragma unroll` before the loops that index it", [&](Trial& trial) {
        for (const Instruction* step : found.indexed)
          for (const Loop* loop = lab.get<LoopAnalysis>().getLoopFor(step->getParent()); loop;
               loop = loop->getParentLoop())
            setHints(trial, *loop, "llvm.loop.unroll.", {{"llvm.loop.unroll.enable", 0}});
        trial.run({"loop-unroll<O3>"});
      }};
  const Remedy fixed{"index it with constants alone", "index it with constants alone",
                     [&](Trial& trial) {
                       for (const GetElementPtrInst* step : found.indexed)
                         for (Use& index : trial.copyOf(step)->indices())
                           if (!isa<Constant>(index))
                             index.set(Constant::getNullValue(index->getType()));
                     }};
  const Remedy plain{"take volatile off", "take `volatile` off", [&](Trial& trial) {
                       for (const Instruction* access : found.volatiles)
                         if (auto* load = dyn_cast<LoadInst>(trial.copyOf(access)))
                           load->setVolatile(false);
                         else if (auto* store = dyn_cast<StoreInst>(trial.copyOf(access)))
                           store->setVolatile(false);
                     }};
  std::vector<Remedy> remedies;
  if (!found.indexed.empty())
    remedies = {unrolled, fixed};
  for (const auto& [needed, remedy] :
       {std::pair(!found.escapes.empty(), inlined), {!found.volatiles.empty(), plain}})
    if (needed && remedies.empty())
      remedies = {remedy};
    else if (needed)
      for (Remedy& each : remedies)
        each = both(remedy, each);
  return remedies;
}

/// The parts that sroa splits a variable into have its line.
bool isPromotedBy(const Lab& lab, const AllocaInst& variable, Trial& trial,
                  ArrayRef<std::string> passes) {
  trial.run(passes);
  return none_of(instructions(trial.function()), [&](const Instruction& inst) {
    return isa<AllocaInst>(inst) && lab.originalOf(inst) == &variable;
  });
}

void tellOfAmdgpu(const Lab& lab, const AllocaInst& variable, Teller& teller) {
  Trial toVector(lab);
  Trial toShared(lab);
  Trial unlimited(lab);
  constexpr StringLiteral limit = "amdgpu-promote-alloca-to-vector-max-regs";
  constexpr StringLiteral ratio = "amdgpu-promote-alloca-to-vector-vgpr-ratio";
  unlimited.function().addFnAttr(limit, "256");
  unlimited.function().addFnAttr(ratio, "1");
  if (isPromotedBy(lab, variable, toVector, {"amdgpu-promote-alloca-to-vector"}))
    teller.say() << "All the same, amdgpu-promote-alloca makes a vector in registers of it.";
  else if (isPromotedBy(lab, variable, toShared, {"amdgpu-promote-alloca"}))
    teller.say() << "The back end's amdgpu-promote-alloca moves it to shared memory.";
  else if (isPromotedBy(lab, variable, unlimited, {"amdgpu-promote-alloca-to-vector"}))
    teller.say() << "amdgpu-promote-alloca could make a vector of it, but it is over the limits \""
                 << limit << "\" or \"" << ratio << "\".";
}

} // namespace

protocol::Account accountOfPromotion(Lab& lab, const AllocaInst& variable) {
  Teller teller(lab, protocol::Account::Topic::Promotion, variable);
  if (tellIfUnoptimised(lab.function(), teller))
    return teller.account;
  const auto promotes = [&](Trial& trial) -> std::optional<std::string> {
    if (isPromotedBy(lab, variable, trial, {"instsimplify", "sroa<modify-cfg>"}))
      return "sroa puts all of it in registers";
    return std::nullopt;
  };
  Trial asItIs(lab);
  if (const auto done = promotes(asItIs)) {
    teller.possible() << "Run on a copy, " << *done << ".";
    return teller.account;
  }
  const Obstacles found(variable);
  tellObstacles(variable, found, teller);
  teller.orUnknown();
  if (variable.getModule()->getTargetTriple().isAMDGCN())
    tellOfAmdgpu(lab, variable, teller);
  teller.offer(remediesForPromotion(lab, found), promotes);
  return teller.account;
}

} // namespace lanescope::engine
