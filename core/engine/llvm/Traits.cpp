#include "core/engine/llvm/Traits.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using Kind = trace::Trait::Kind;

constexpr unsigned agprFile = 256;

/// One past the last AGPR that `a5` or `a[4:7]` names; 0 for any other register.
unsigned agprsUpTo(StringRef name) {
  if (!name.consume_front("a"))
    return 0;
  unsigned last = 0;
  const StringRef digits = name.starts_with("[") ? name.split(':').second.drop_back() : name;
  return digits.getAsInteger(10, last) ? 0 : std::min(last + 1, agprFile);
}

/// Registers that the allocator picks are placed after those that are named. Inputs and outputs may
/// share them, unless an output is written early.
unsigned agprsOfAssembly(const CallBase& call) {
  unsigned named = 0;
  unsigned written = 0;
  unsigned read = 0;
  unsigned results = 0;
  unsigned arguments = 0;
  for (const InlineAsm::ConstraintInfo& constraint :
       cast<InlineAsm>(call.getCalledOperand())->ParseConstraints()) {
    const bool output = constraint.Type == InlineAsm::isOutput;
    Type* type = nullptr;
    if (output)
      type = call.getType()->isStructTy() ? call.getType()->getStructElementType(results++)
                                          : call.getType();
    else if (constraint.Type == InlineAsm::isInput)
      type = call.getArgOperand(arguments++)->getType();
    for (const StringRef code : constraint.Codes) {
      named = std::max(named, code.starts_with("{") ? agprsUpTo(code.drop_front().drop_back()) : 0);
      if (!code.starts_with("a") || !type || !type->isSized())
        continue;
      const auto width =
          static_cast<unsigned>(divideCeil(call.getDataLayout().getTypeSizeInBits(type), 32));
      if (output)
        written = alignTo(written, width) + width;
      if (!output || constraint.isEarlyClobber)
        read = alignTo(read, width) + width;
    }
  }
  return std::min(std::max(read, written) + named, agprFile);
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
    return std::move(traits_);
  }

private:
  /// Keeps the first of a kind and callee, or the one with the largest amount.
  void note(Kind kind, trace::SymbolId callee = {}, unsigned amount = 0) {
    const auto [entry, fresh] =
        positions_.try_emplace({static_cast<unsigned>(kind), callee.value}, traits_.size());
    if (fresh)
      traits_.push_back({kind, index_, callee, amount});
    else if (amount > traits_[entry->second].amount)
      traits_[entry->second] = {kind, index_, callee, amount};
  }

  void castFrom(unsigned space) {
    if (space == AMDGPUAS::PRIVATE_ADDRESS || space == AMDGPUAS::LOCAL_ADDRESS)
      note(space == AMDGPUAS::PRIVATE_ADDRESS ? Kind::CastFromPrivate : Kind::CastFromLocal);
  }

  /// A global's initializer counts as part of it, as it does for the pass.
  void lookInto(const Constant& root) {
    for (SmallVector<const Constant*> pending{&root}; !pending.empty();) {
      const Constant* constant = pending.pop_back_val();
      if (isa<ConstantData>(constant) || !seen_.insert(constant).second)
        continue;
      if (const auto* global = dyn_cast<GlobalValue>(constant);
          global && (global->getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS ||
                     global->getAddressSpace() == AMDGPUAS::REGION_ADDRESS))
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
    unsigned agprs = call.isInlineAsm() ? agprsOfAssembly(call) : 0;
    if (call.isIndirectCall())
      traits_.push_back({Kind::IndirectCall, index_});
    else if (!call.isInlineAsm() && !isa<Function>(call.getCalledOperand()))
      note(Kind::OpaqueCall);

    switch (call.getIntrinsicID()) {
    case Intrinsic::amdgcn_implicitarg_ptr:
      traits_.push_back({Kind::ImplicitArgumentPointer, index_});
      break;
    case Intrinsic::read_register:
    case Intrinsic::read_volatile_register:
    case Intrinsic::write_register:
      if (const auto* node =
              dyn_cast<MDNode>(cast<MetadataAsValue>(call.getArgOperand(0))->getMetadata());
          node && node->getNumOperands() > 0)
        if (const auto* name = dyn_cast_if_present<MDString>(node->getOperand(0)))
          agprs = agprsUpTo(name->getString());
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
  std::vector<trace::Trait> traits_;
  DenseMap<std::pair<unsigned, std::uint64_t>, std::size_t> positions_;
  SmallPtrSet<const Constant*, 16> seen_;
};

} // namespace

std::vector<trace::Trait> findTraits(const Function& function, const SymbolOf& symbolOf) {
  return Finder(symbolOf).find(function);
}

} // namespace lanescope::engine
