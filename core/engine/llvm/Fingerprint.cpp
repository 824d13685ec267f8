#include "core/engine/llvm/Fingerprint.h"

#include "core/engine/llvm/Mixer.h"
#include "core/engine/llvm/internals/Members.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

class Hasher : public Mixer {
public:
  /// A metadata node is not among a global's users, so it must notice a rename by itself.
  explicit Hasher(bool withGlobalNames = false) : withGlobalNames_(withGlobalNames) {}

  void declaration(const GlobalValue& global) {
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
    }
  }

  void outline(const GlobalValue& global) {
    declaration(global);
    if (const auto* function = dyn_cast<Function>(&global);
        function && !function->empty() && !function->front().empty())
      add(&function->front().front(), function->front().front().getOpcode());
  }

  void arguments(const Function& function) {
    for (const Argument& argument : function.args())
      name(argument);
  }

  void body(const Function& function, std::vector<Fingerprint>& blocks) {
    arguments(function);
    for (const BasicBlock& each : function)
      add(blocks.emplace_back(apart([&] { block(each); })));
  }

  void block(const BasicBlock& block) {
    add(&block);
    name(block);
    for (const BasicBlock* predecessor : predecessors(&block))
      add(predecessor); // Their order shows in the "preds" comment.
    for (const Instruction& each : block)
      instruction(each);
  }

  /// A constant with operands can be rewritten in place, or freed and its address used again.
  void value(const Value* value) {
    add(value);
    if (value && isa<Constant, MetadataAsValue>(value) && !isa<ConstantInt>(value))
      content(value);
  }

  void content(const Value* value) {
    if (const auto* wrapped = dyn_cast<MetadataAsValue>(value))
      return metadata(wrapped->getMetadata());
    if (isa<GlobalValue>(value))
      return withGlobalNames_ ? name(*value) : void();
    if (const auto* data = dyn_cast<ConstantDataSequential>(value))
      return add(data->getType(), data->getRawDataValues());
    const auto* constant = cast<Constant>(value);
    if (constant->getNumOperands() == 0)
      return;
    if (!constants_.contains(constant)) {
      const Fingerprint print = apart([&] {
        add(constant->getType(), internals::subclassData(*constant),
            constant->getRawSubclassOptionalData());
        for (const Use& operand : constant->operands())
          this->value(operand.get());
      });
      constants_[constant] = print;
    }
    add(constants_.at(constant));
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
            internals::subclassData(inst));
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

  SmallDenseMap<const Constant*, Fingerprint> constants_;
  SmallVector<std::pair<unsigned, MDNode*>, 8> attached_;
};

} // namespace

Fingerprint fingerprint(const GlobalValue& global, std::vector<Fingerprint>& blocks) {
  blocks.clear();
  Hasher hasher;
  hasher.outline(global);
  for (const Use& operand : global.operands())
    hasher.value(operand.get());
  if (const auto* function = dyn_cast<Function>(&global))
    hasher.body(*function, blocks);
  return hasher.result();
}

Fingerprint outlineFingerprint(const GlobalValue& global) {
  Hasher hasher;
  hasher.outline(global);
  return hasher.result();
}

Fingerprint fingerprint(const Loop& loop) {
  Hasher hasher;
  hasher.outline(*loop.getHeader()->getParent());
  SmallVector<BasicBlock*> around(predecessors(loop.getHeader()));
  erase_if(around, [&](const BasicBlock* block) { return loop.contains(block); });
  loop.getUniqueExitBlocks(around);
  for (const BasicBlock* block : concat<BasicBlock* const>(loop.blocks(), around))
    hasher.block(*block);
  return hasher.result();
}

Fingerprint signatureFingerprint(const Function& function) {
  Hasher hasher;
  hasher.declaration(function);
  hasher.arguments(function);
  for (const Use& operand : function.operands())
    hasher.value(operand.get());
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
