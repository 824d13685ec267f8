#include "core/engine/decoder/Manners.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace lanescope::engine {

using namespace llvm;
using simulator::Manner;

namespace {

/// All that is ever stored in a local variable; nothing if its address goes anywhere else.
std::optional<SmallVector<const Value*>> valuesIn(const Value& variable) {
  SmallVector<const Value*> values;
  for (const User* user : variable.users())
    if (const auto* store = dyn_cast<StoreInst>(user);
        store && store->getValueOperand() != &variable)
      values.push_back(store->getValueOperand());
    else if (const auto more = isa<AddrSpaceCastInst>(user) ? valuesIn(*user) : std::nullopt)
      append_range(values, *more);
    else if (!isa<LoadInst, LifetimeIntrinsic>(user))
      return std::nullopt;
  return values;
}

/// The pointers that this one is made of; nothing if they are not known.
std::optional<SmallVector<const Value*>> sourcesOf(const Value& pointer) {
  if (isa<GetElementPtrInst, AddrSpaceCastInst, FreezeInst, IntToPtrInst, PtrToIntInst>(pointer))
    return {{cast<User>(pointer).getOperand(0)}};
  if (const auto* choice = dyn_cast<SelectInst>(&pointer))
    return {{choice->getTrueValue(), choice->getFalseValue()}};
  if (const auto* phi = dyn_cast<PHINode>(&pointer))
    return SmallVector<const Value*>(phi->operand_values());
  if (const auto* load = dyn_cast<LoadInst>(&pointer)) {
    const Value* const variable = load->getPointerOperand()->stripPointerCasts();
    return isa<AllocaInst>(variable) ? valuesIn(*variable) : std::nullopt;
  }
  const auto* argument = dyn_cast<Argument>(&pointer);
  if (!argument || argument->getParent()->hasAddressTaken())
    return std::nullopt;
  SmallVector<const Value*> given;
  for (const User* user : argument->getParent()->users())
    if (const auto* call = dyn_cast<CallBase>(user))
      given.push_back(call->getArgOperand(argument->getArgNo()));
  return given;
}

AtomicOrdering orderingOf(const Instruction& access) {
  if (const auto* store = dyn_cast<StoreInst>(&access))
    return store->getOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&access))
    return update->getOrdering();
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&access);
  return exchange ? exchange->getSuccessOrdering() : AtomicOrdering::NotAtomic;
}

} // namespace

const Argument* parameterBehind(const Value& pointer, const Function& kernel) {
  constexpr std::size_t mostValues = 128;
  const Argument* found = nullptr;
  SmallSetVector<const Value*, 16> open;
  open.insert(&pointer);
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (const auto* argument = dyn_cast<Argument>(open[i]);
        argument && argument->getParent() == &kernel) {
      if (std::exchange(found, argument))
        return nullptr;
    } else if (const auto sources = sourcesOf(*open[i]); sources && i < mostValues) {
      open.insert(sources->begin(), sources->end());
    } else {
      return nullptr;
    }
  }
  return found && !found->hasAttribute("amdgpu-hidden-argument") ? found : nullptr;
}

/// clang tags each store of a number with its type, so an integer with no tag is a piece of a
/// struct that a pass has cut up. The last of four may be the padding of a vector of three.
Manner::Content Manners::contentOf(const StoreInst& store) {
  Type* const type = store.getAccessType();
  const auto [tagged, isNew] = hasTypeTags_.try_emplace(store.getFunction());
  if (isNew)
    tagged->second = any_of(instructions(store.getFunction()), [](const Instruction& each) {
      return each.hasMetadata(LLVMContext::MD_tbaa) ||
             each.hasMetadata(LLVMContext::MD_tbaa_struct) || each.getName().contains(".sroa");
    });
  const bool hasTag = store.hasMetadata(LLVMContext::MD_tbaa);
  if (type->isAggregateType() || store.hasMetadata(LLVMContext::MD_tbaa_struct) ||
      (tagged->second && !hasTag && !type->isFloatingPointTy()))
    return Manner::Content::Bytes;
  return type->isFloatingPointTy() ? Manner::Content::Number : Manner::Content::Word;
}

Manner Manners::of(const Value& pointer, MaybeAlign alignment) {
  constexpr std::uint64_t mostChecked = 64;
  const Argument* const parameter = any_of(kernel_.args(), std::mem_fn(&Argument::hasNoAliasAttr))
                                        ? parameterBehind(pointer, kernel_)
                                        : nullptr;
  return {.alignment =
              static_cast<std::uint8_t>(std::min(alignment.valueOrOne().value(), mostChecked)),
          .parameter = static_cast<std::uint8_t>(
              parameter && parameter->getArgNo() < 0xff ? parameter->getArgNo() + 1 : 0)};
}

Manner Manners::of(const Instruction& access) {
  const auto* store = dyn_cast<StoreInst>(&access);
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&access);
  Manner manner =
      of(*access.getOperand(store ? 1 : 0), update     ? update->getAlign()
                                            : exchange ? exchange->getAlign()
                                                       : getLoadStoreAlignment(&access));
  manner.strength = access.isAtomic()     ? Manner::Strength::Atomic
                    : access.isVolatile() ? Manner::Strength::Volatile
                                          : Manner::Strength::Plain;
  // clang spells CUDA's relaxed atomics seq_cst, and NVPTX's back end makes them relaxed again.
  const AtomicOrdering ordering = orderingOf(access);
  manner.releases = isReleaseOrStronger(ordering) &&
                    (!update || ordering != AtomicOrdering::SequentiallyConsistent ||
                     !kernel_.getParent()->getTargetTriple().isNVPTX());
  if (store)
    manner.content = contentOf(*store);
  return manner;
}

} // namespace lanescope::engine
