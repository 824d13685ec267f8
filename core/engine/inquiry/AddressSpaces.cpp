// Why a pointer is still flat. Whether it must be is asked of infer-address-spaces.
#include "core/engine/inquiry/Topics.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using Accesses = SmallSetVector<const Instruction*, 8>;

constexpr unsigned globalSpace = 1;

/// Null unless it is a load, a store or an atomic.
const Value* addressIn(const Value& access) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&access))
    return update->getPointerOperand();
  if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&access))
    return exchange->getPointerOperand();
  return getLoadStorePointerOperand(&access);
}

bool pointsInto(const Value* pointer, unsigned space) {
  return pointer && pointer->getType()->isPointerTy() &&
         pointer->getType()->getPointerAddressSpace() == space;
}

Accesses accessesThrough(const Value& pointer) {
  Accesses accesses;
  SmallSetVector<const Value*, 16> pointers;
  pointers.insert(&pointer);
  for (std::size_t next = 0; next < pointers.size(); ++next)
    for (const User* user : pointers[next]->users())
      if (addressIn(*user) == pointers[next])
        accesses.insert(cast<Instruction>(user));
      else if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        pointers.insert(user);
  return accesses;
}

/// AMDGPU and NVPTX number these alike.
std::string nameOfSpace(unsigned space) {
  static const std::map<unsigned, std::string> names{
      {globalSpace, "global"}, {3, "shared"}, {4, "constant"}, {5, "private"}};
  const auto found = names.find(space);
  return found == names.end() ? "address space " + std::to_string(space)
                              : found->second + " memory";
}

void tellOfRoot(const Value& root, Teller& teller) {
  const auto* argument = dyn_cast<Argument>(&root);
  teller.blocked() << "It comes from " << Culprit{&root} << ", which "
                   << Strong{argument                  ? "is an argument"
                             : isa<LoadInst>(root)     ? "is loaded from memory"
                             : isa<CallBase>(root)     ? "a call returns"
                             : isa<IntToPtrInst>(root) ? "is made from an integer"
                                                       : "is itself flat"}
                   << (argument ? ": a caller may pass any memory." : ", and may point anywhere.");
}

/// Returns the roots that are flat themselves, unless the others rule out global memory.
SmallVector<const Value*> tellOfRoots(const Value& pointer, unsigned flat, Teller& teller) {
  constexpr std::size_t mostTold = 2;
  SmallVector<const Value*> roots;
  getUnderlyingObjects(&pointer, roots, nullptr, 0);
  std::map<unsigned, const Value*> known;
  SmallVector<const Value*> unknown;
  for (const Value* root : roots)
    if (!pointsInto(root, flat))
      known.emplace(root->getType()->getPointerAddressSpace(), root);
    else if (!isa<Constant>(root))
      unknown.push_back(root);
  if (known.size() > 1 || (!known.empty() && !unknown.empty() && !known.contains(globalSpace))) {
    teller.blocked() << Strong{"It may point into several memories"};
    for (const char* lead = ": "; const auto& [space, root] : known)
      teller << std::exchange(lead, ", and ") << Culprit{root} << " is in " << nameOfSpace(space);
    if (!unknown.empty())
      teller << ", and " << Culprit{unknown.front()} << " is not known to be";
    teller << ". Do the access on each side of the choice.";
    return {};
  }
  for (const Value* root : ArrayRef(unknown).take_front(mostTold))
    tellOfRoot(*root, teller);
  return unknown;
}

void assumeGlobal(Value& root, Function& function) {
  auto* const inst = dyn_cast<Instruction>(&root);
  const auto place =
      inst ? inst->getInsertionPointAfterDef() : function.getEntryBlock().getFirstInsertionPt();
  if (!place)
    return;
  IRBuilder<> builder((*place)->getParent(), *place);
  Value* const there = builder.CreateAddrSpaceCast(&root, builder.getPtrTy(globalSpace));
  Value* const back = builder.CreateAddrSpaceCast(there, root.getType());
  root.replaceUsesWithIf(back, [&](const Use& use) { return use.getUser() != there; });
}

/// Leaves the function with no code.
void inlineEverywhere(Function& function) {
  InlineFunctionInfo unused;
  for (User* user : to_vector(function.users()))
    if (auto* call = dyn_cast<CallBase>(user);
        call && call->getCalledFunction() == &function && call->getFunction() != &function)
      InlineFunction(*call, unused);
  if (function.use_empty())
    function.deleteBody();
}

} // namespace

std::optional<protocol::Account> accountOfAddressSpace(Lab& lab, const Value& value) {
  const unsigned flat = lab.get<TargetIRAnalysis>().getFlatAddressSpace();
  const bool isAccess = pointsInto(addressIn(value), flat);
  const Value& pointer = isAccess ? *addressIn(value) : value;
  Accesses accesses = isAccess || !pointsInto(&value, flat) ? Accesses() : accessesThrough(value);
  if (isAccess)
    accesses.insert(cast<Instruction>(&value));
  if (accesses.empty())
    return std::nullopt;

  Teller teller(lab, protocol::Account::Topic::AddressSpace, value);
  if (tellIfUnoptimised(lab.function(), teller))
    return teller.account;
  const auto infers = [&](Trial& trial) -> std::optional<std::string> {
    std::set<unsigned> spaces;
    for (Function& function : trial.module()) {
      const auto isOurs = [&](const Instruction& inst) {
        return addressIn(inst) && accesses.contains(lab.originalOf(inst));
      };
      if (none_of(instructions(function), isOurs))
        continue;
      trial.run({"amdgpu-promote-kernel-arguments", "nvptx-lower-args", "infer-address-spaces"},
                &function);
      for (const Instruction& inst : make_filter_range(instructions(function), isOurs))
        spaces.insert(addressIn(inst)->getType()->getPointerAddressSpace());
    }
    if (spaces.empty() || spaces.contains(flat))
      return std::nullopt;
    return "infer-address-spaces finds " + (spaces.size() > 1
                                                ? "its memory in each caller"
                                                : "it in " + nameOfSpace(*spaces.begin()));
  };
  Trial asItIs(lab);
  if (const auto done = infers(asItIs)) {
    teller.possible() << "Run on a copy, " << *done << ". The back end runs that pass too.";
    return teller.account;
  }
  const SmallVector<const Value*> roots = tellOfRoots(pointer, flat, teller);
  if (const auto* const found =
          find_if(accesses, [](const auto* each) { return each->isVolatile(); });
      found != accesses.end() && teller.account.verdict != Teller::Verdict::Blocked)
    teller.blocked() << Culprit{*found} << " is " << Strong{"volatile"}
                     << ", and this target leaves such an access as it is.";
  teller.orUnknown();
  if (!roots.empty())
    teller.offer(
        {{"inline the function into its callers", "mark the function `__forceinline__`",
          [](Trial& trial) { inlineEverywhere(trial.function()); }},
         {"cast it to addrspace(1), if it always is in global memory",
          "use it as an `__attribute__((address_space(1)))` pointer, if it always is in global "
          "memory",
          [&](Trial& trial) {
            for (const Value* root : roots)
              assumeGlobal(*trial.copyOf(root), trial.function());
          }}},
        infers);
  return teller.account;
}

} // namespace lanescope::engine
