#include "core/engine/llvm/Fingerprint.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include <bit>

namespace lanescope::engine {
namespace {

using namespace llvm;

/// One word holds an instruction's alignment, predicate, ordering, volatility, tail-call kind and
/// calling convention. Reading it whole also covers what a later LLVM adds there.
struct SubclassData : Value {
  static unsigned of(const Value& value) {
    return (value.*&SubclassData::getSubclassDataFromValue)();
  }
};

class Hasher {
public:
  /// A metadata node is not among a global's users, so it must notice a rename by itself.
  explicit Hasher(bool withGlobalNames = false) : withGlobalNames_(withGlobalNames) {}

  Fingerprint result() const { return state_; }

  template <typename... T>
  void add(const T&... values) {
    (addOne(values), ...);
  }

  void outline(const GlobalValue& global) {
    add(global.getName(), global.getValueType(), global.getType(), global.getLinkage(),
        global.getVisibility(), global.getUnnamedAddr(), global.getDLLStorageClass(),
        global.getThreadLocalMode(), global.isDSOLocal(), global.getPartition());
    if (global.hasSanitizerMetadata()) {
      const auto& marks = global.getSanitizerMetadata();
      add(marks.NoAddress + 1, marks.NoHWAddress + 1, marks.Memtag + 1, marks.IsDynInit + 1);
    }
    for (const Use& operand : global.operands())
      add(operand.get());
    if (const auto* object = dyn_cast<GlobalObject>(&global)) {
      add(object->getSection(), object->getComdat());
      if (const Comdat* comdat = object->getComdat())
        add(comdat->getName(), comdat->getSelectionKind());
      attachments(*object);
    }
    if (const auto* variable = dyn_cast<GlobalVariable>(&global))
      add(encode(variable->getAlign()), variable->isConstant(), variable->isExternallyInitialized(),
          variable->getCodeModelRaw(),
          DenseMapInfo<AttributeSet>::getHashValue(variable->getAttributes()));
    if (const auto* function = dyn_cast<Function>(&global)) {
      add(encode(function->getAlign()), function->getCallingConv(),
          function->getAttributes().getRawPointer(),
          function->hasGC() ? StringRef(function->getGC()) : StringRef());
      if (!function->empty() && !function->front().empty())
        add(&function->front().front(), function->front().front().getOpcode());
    }
  }

  void body(const Function& function) {
    for (const Argument& argument : function.args())
      name(argument);
    for (const BasicBlock& block : function) {
      add(&block);
      name(block);
      for (const BasicBlock* predecessor : predecessors(&block))
        add(predecessor); // Their order shows in the "preds" comment.
      for (const Instruction& each : block)
        instruction(each);
    }
  }

  /// A constant with operands can be rewritten in place, or freed and its address used again.
  void value(const Value* value) {
    add(value);
    if (!value || isa<Instruction>(value))
      return;
    if (const auto* wrapped = dyn_cast<MetadataAsValue>(value))
      return metadata(wrapped->getMetadata());
    if (isa<GlobalValue>(value))
      return withGlobalNames_ ? name(*value) : void();
    if (const auto* data = dyn_cast<ConstantDataSequential>(value))
      return add(data->getType(), data->getRawDataValues());
    const auto* constant = dyn_cast<Constant>(value);
    if (!constant || constant->getNumOperands() == 0 || !seen_.insert(constant).second)
      return;
    add(constant->getType(), SubclassData::of(*constant), constant->getRawSubclassOptionalData());
    for (const Use& operand : constant->operands())
      this->value(operand.get());
  }

  void metadata(const Metadata* data) {
    add(data);
    if (const auto* wrapped = dyn_cast_if_present<ValueAsMetadata>(data))
      value(wrapped->getValue());
    else if (const auto* list = dyn_cast_if_present<DIArgList>(data))
      for (const ValueAsMetadata* argument : list->getArgs())
        metadata(argument);
  }

private:
  template <typename T>
  void addOne(const T& value) {
    std::uint64_t word = 0;
    if constexpr (std::is_same_v<T, StringRef>)
      word = value.empty() ? 0 : xxh3_64bits(value);
    else if constexpr (std::is_pointer_v<T>)
      word = std::bit_cast<std::uintptr_t>(value);
    else
      word = static_cast<std::uint64_t>(value);
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    state_ = (std::rotl(state_, 29) ^ word) * goldenRatio;
  }

  void name(const Value& value) { add(value.hasName() ? value.getName() : StringRef()); }

  template <typename Owner>
  void attachments(const Owner& owner) {
    if (!owner.hasMetadata())
      return;
    attached_.clear();
    owner.getAllMetadata(attached_);
    for (const auto& [kind, node] : attached_)
      add(kind, node);
  }

  void instruction(const Instruction& inst) {
    add(&inst, inst.getType(),
        std::uint64_t{inst.getOpcode()} << 32 | inst.getRawSubclassOptionalData() << 16 |
            SubclassData::of(inst));
    name(inst);
    for (const Use& operand : inst.operands())
      value(operand.get());
    attachments(inst);
    for (const DbgRecord& record : inst.getDbgRecordRange())
      debugRecord(record);

    if (const auto* call = dyn_cast<CallBase>(&inst)) {
      add(call->getFunctionType(), call->getAttributes().getRawPointer());
      for (const CallBase::BundleOpInfo& bundle : call->bundle_op_infos())
        add(bundle.Tag, bundle.Begin, bundle.End);
    } else if (const auto* phi = dyn_cast<PHINode>(&inst)) {
      for (const BasicBlock* block : phi->blocks())
        add(block);
    } else if (const auto* gep = dyn_cast<GetElementPtrInst>(&inst)) {
      add(gep->getSourceElementType());
    } else if (const auto* alloca = dyn_cast<AllocaInst>(&inst)) {
      add(alloca->getAllocatedType());
    } else if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&inst)) {
      value(shuffle->getShuffleMaskForBitcode());
    } else if (const auto* extract = dyn_cast<ExtractValueInst>(&inst)) {
      for (const unsigned index : extract->indices())
        add(index);
    } else if (const auto* insert = dyn_cast<InsertValueInst>(&inst)) {
      for (const unsigned index : insert->indices())
        add(index);
    } else if (const auto* choice = dyn_cast<SwitchInst>(&inst)) {
      for (const auto& each : choice->cases())
        add(each.getCaseValue()); // Case values are not operands.
    } else if (const auto scope = getAtomicSyncScopeID(&inst)) {
      add(*scope);
    }
  }

  void debugRecord(const DbgRecord& record) {
    add(record.getDebugLoc().get());
    if (const auto* label = dyn_cast<DbgLabelRecord>(&record))
      return add(label->getRawLabel());
    const auto& variable = cast<DbgVariableRecord>(record);
    add(variable.getType(), variable.getRawVariable(), variable.getRawExpression());
    metadata(variable.getRawLocation());
    if (variable.isDbgAssign()) {
      add(variable.getRawAssignID(), variable.getRawAddressExpression());
      metadata(variable.getRawAddress());
    }
  }

  bool withGlobalNames_;
  std::uint64_t state_ = 1;
  SmallPtrSet<const Constant*, 16> seen_;
  SmallVector<std::pair<unsigned, MDNode*>, 8> attached_;
};

} // namespace

Fingerprint fingerprint(const GlobalValue& global) {
  Hasher hasher;
  hasher.outline(global);
  for (const Use& operand : global.operands())
    hasher.value(operand.get());
  if (const auto* function = dyn_cast<Function>(&global))
    hasher.body(*function);
  return hasher.result();
}

Fingerprint outlineFingerprint(const GlobalValue& global) {
  Hasher hasher;
  hasher.outline(global);
  return hasher.result();
}

Fingerprint fingerprint(const MDNode& node) {
  Hasher hasher(true);
  hasher.add(node.getMetadataID(), node.isDistinct());
  if (const auto* location = dyn_cast<DILocation>(&node))
    hasher.add(location->getLine(), location->getColumn());
  for (const MDOperand& operand : node.operands())
    hasher.metadata(operand.get());
  return hasher.result();
}

Fingerprint fingerprint(const NamedMDNode& list) {
  Hasher hasher;
  for (const MDNode* node : list.operands())
    hasher.add(node);
  return hasher.result();
}

} // namespace lanescope::engine
