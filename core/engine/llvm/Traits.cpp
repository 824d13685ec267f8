#include "core/engine/llvm/Traits.h"

#include "core/target/Function.h"

#include <llvm/IR/AbstractCallSite.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Operator.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using Kind = trace::Trait::Kind;

unsigned agprsOfAssembly(const CallBase& call) {
  const auto sizesOf = [&](const auto& types) {
    SmallVector<unsigned> sizes;
    for (Type* type : types)
      sizes.push_back(
          type->isSized() ? call.getDataLayout().getTypeSizeInBits(type).getKnownMinValue() : 0);
    return sizes;
  };
  Type* result = call.getType();
  return target::agprsOfAssembly(
      cast<InlineAsm>(call.getCalledOperand())->getConstraintString(),
      sizesOf(result->isStructTy() ? result->subtypes() : ArrayRef(result)),
      sizesOf(call.getFunctionType()->params()));
}

/// Whether the function uses the other's address in any way but as a callee or a callback.
bool escapesIn(const Function& holder, const Function& handed) {
  return any_of(handed.uses(), [&](const Use& use) {
    const auto* user = dyn_cast<Instruction>(use.getUser());
    const AbstractCallSite site(&use);
    return !user || (user->getFunction() == &holder && (!site || !site.isCallee(&use)));
  });
}

class Finder {
public:
  explicit Finder(const SymbolOf& symbolOf) : symbolOf_(symbolOf) {}

  std::vector<trace::Trait> find(const Function& function) {
    const bool amdgpu = function.getParent()->getTargetTriple().isAMDGCN();
    for (const Instruction& inst : instructions(function)) {
      if (const auto* call = dyn_cast<CallBase>(&inst))
        lookAt(*call, function.isConvergent());
      if (const auto* cast = dyn_cast<AddrSpaceCastInst>(&inst); cast && amdgpu)
        castFrom(cast->getSrcAddressSpace());
      for (const Value* operand : inst.operand_values())
        if (const auto* constant = dyn_cast<Constant>(operand);
            constant && amdgpu && !isa<ConstantData>(constant))
          lookInto(*constant);
      ++index_;
    }
    return traits_.take();
  }

private:
  void note(Kind kind, trace::SymbolId callee = {}, unsigned amount = 0) {
    traits_.add({kind, index_, callee, amount});
  }

  void castFrom(unsigned space) {
    if (const auto kind = target::traitOfCastFrom(space))
      note(*kind);
  }

  /// A global's initializer counts as part of it, as it does for the pass.
  void lookInto(const Constant& root) {
    for (SmallVector<const Constant*> pending{&root}; !pending.empty();) {
      const Constant* constant = pending.pop_back_val();
      if (isa<ConstantData>(constant) || !seen_.insert(constant).second)
        continue;
      if (const auto* global = dyn_cast<GlobalValue>(constant);
          global && target::isLocalMemory(global->getAddressSpace()))
        note(Kind::LocalGlobal);
      if (const auto* cast = dyn_cast<AddrSpaceCastOperator>(constant))
        castFrom(cast->getSrcAddressSpace());
      for (const Value* operand : constant->operand_values())
        if (const auto* part = dyn_cast_if_present<Constant>(operand))
          pending.push_back(part);
    }
  }

  void lookAt(const CallBase& call, bool inConvergentFunction) {
    const Function* callee = call.getCalledFunction();
    if (inConvergentFunction && call.getAttributes().hasFnAttr(Attribute::Convergent))
      note(Kind::ConvergentCall, callee ? symbolOf_(*callee) : trace::SymbolId());
    SmallVector<const Use*> callbacks;
    AbstractCallSite::getCallbackUses(call, callbacks);
    for (const Use* use : callbacks)
      if (const auto* handed = dyn_cast<Function>(use->get()))
        note(Kind::Callback, symbolOf_(*handed), escapesIn(*call.getFunction(), *handed) ? 1 : 0);
    unsigned agprs = call.isInlineAsm() ? agprsOfAssembly(call) : 0;
    if (call.isIndirectCall())
      note(Kind::IndirectCall);
    else if (!call.isInlineAsm() && !isa<Function>(call.getCalledOperand()))
      note(Kind::OpaqueCall);

    switch (call.getIntrinsicID()) {
    case Intrinsic::amdgcn_implicitarg_ptr:
      note(Kind::ImplicitArgumentPointer);
      break;
    case Intrinsic::read_register:
    case Intrinsic::read_volatile_register:
    case Intrinsic::write_register:
      if (const auto* node =
              dyn_cast<MDNode>(cast<MetadataAsValue>(call.getArgOperand(0))->getMetadata());
          node && node->getNumOperands() > 0)
        if (const auto* name = dyn_cast_if_present<MDString>(node->getOperand(0)))
          agprs = target::agprsUpTo(name->getString());
      break;
    case Intrinsic::trap:
    case Intrinsic::debugtrap:
    case Intrinsic::ubsantrap:
      if (call.hasFnAttr("trap-func-name") && !call.hasFnAttr(Attribute::NoCallback))
        note(Kind::TrapHandler);
      break;
    default:
      break;
    }
    if (agprs > 0)
      note(Kind::Agprs, {}, agprs);
  }

  const SymbolOf& symbolOf_;
  std::uint32_t index_ = 0;
  target::Traits traits_;
  SmallPtrSet<const Constant*, 16> seen_;
};

} // namespace

std::vector<trace::Trait> findTraits(const Function& function, const SymbolOf& symbolOf) {
  return Finder(symbolOf).find(function);
}

} // namespace lanescope::engine
