#include "core/engine/llvm/Uses.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/SaveAndRestore.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

/// As the Attributor has it: the result's type and the number of arguments need not match.
bool isPlainCall(const CallBase& call) {
  const auto* callee = dyn_cast<Function>(call.getCalledOperand());
  return callee && all_of(zip(callee->args(), call.args()), [](const auto& pair) {
           return std::get<0>(pair).getType() == std::get<1>(pair)->getType();
         });
}

class Collector {
public:
  Uses take() { return std::move(uses_); }

  void global(const GlobalValue& global) {
    type(global.getValueType());
    if (const auto* object = dyn_cast<GlobalObject>(&global)) {
      attached_.clear();
      object->getAllMetadata(attached_);
      for (const auto& attachment : attached_)
        mention(attachment.second);
    }
    const auto* function = dyn_cast<Function>(&global);
    if (function)
      attributes(function->getAttributes());
    for (const Use& operand : global.operands())
      value(operand.get());
    if (function)
      for (const Instruction& each : instructions(*function))
        instruction(each);
  }

  /// Metadata in which a printer looks for types.
  void metadata(const Metadata* data) {
    if (mention(data)) {
      uses_.typeOrder.insert(cast<MDNode>(data));
    } else if (const auto* wrapped = dyn_cast_if_present<ValueAsMetadata>(data)) {
      const SaveAndRestore inMetadata(inMetadata_, true);
      value(wrapped->getValue());
    } else if (const auto* list = dyn_cast_if_present<DIArgList>(data)) {
      for (const ValueAsMetadata* argument : list->getArgs())
        metadata(argument);
    }
  }

private:
  /// Whether `data` is a node with a number. Expressions are printed in place.
  bool mention(const Metadata* data) {
    const auto* node = dyn_cast_if_present<MDNode>(data);
    if (!node || isa<DIExpression>(node))
      return false;
    uses_.nodes.insert(node);
    return true;
  }

  void type(Type* root) {
    if (root->isSingleValueType() && !root->isTargetExtTy())
      return;
    SmallVector<Type*, 8> pending;
    if (types_.insert(root).second)
      pending.push_back(root);
    while (!pending.empty()) {
      Type* next = pending.pop_back_val();
      if (auto* record = dyn_cast<StructType>(next); record && !record->isLiteral())
        uses_.typeOrder.insert(record);
      for (Type* part : reverse(next->subtypes()))
        if (types_.insert(part).second)
          pending.push_back(part);
    }
  }

  void attributes(AttributeList list) {
    for (const AttributeSet set : list)
      for (const Attribute attribute : set)
        if (attribute.isTypeAttribute() && attribute.getValueAsType())
          type(attribute.getValueAsType());
  }

  void value(const Value* used) {
    if (const auto* wrapped = dyn_cast_if_present<MetadataAsValue>(used))
      return metadata(wrapped->getMetadata());
    const auto* constant = dyn_cast_if_present<Constant>(used);
    if (!constant)
      return;
    if (const auto* global = dyn_cast<GlobalValue>(constant)) {
      uses_.globals.insert(global);
      if (const auto* function = dyn_cast<Function>(global); function && !inMetadata_)
        uses_.addressed.insert(function);
      return;
    }
    if (const auto* address = dyn_cast<BlockAddress>(constant)) {
      uses_.globals.insert(address->getFunction());
      return;
    }
    type(constant->getType());
    if (constant->getNumOperands() == 0 || !constants_.insert(constant).second)
      return;
    if (isa<ConstantExpr>(constant))
      uses_.expressions.insert(constant);
    if (const auto* gep = dyn_cast<GEPOperator>(constant))
      type(gep->getSourceElementType());
    for (const Use& operand : constant->operands())
      value(operand.get());
  }

  void instruction(const Instruction& inst) {
    const auto* call = dyn_cast<CallBase>(&inst);
    for (const DbgRecord& record : inst.getDbgRecordRange())
      mentionsOf(record);
    type(inst.getType());
    for (const Use& operand : inst.operands()) {
      if (call && call->isCallee(&operand) && isPlainCall(*call))
        uses_.globals.insert(cast<Function>(operand.get()));
      else
        value(operand.get());
    }
    if (const auto* gep = dyn_cast<GetElementPtrInst>(&inst))
      type(gep->getSourceElementType());
    else if (const auto* alloca = dyn_cast<AllocaInst>(&inst))
      type(alloca->getAllocatedType());
    else if (call)
      attributes(call->getAttributes());

    mention(inst.getDebugLoc().get());
    attached_.clear();
    inst.getAllMetadataOtherThanDebugLoc(attached_);
    for (const auto& attachment : attached_)
      metadata(attachment.second);
    for (const DbgVariableRecord& record : filterDbgVars(inst.getDbgRecordRange())) {
      metadata(record.getRawLocation());
      if (record.isDbgAssign())
        metadata(record.getRawAddress());
    }
  }

  void mentionsOf(const DbgRecord& record) {
    if (const auto* variable = dyn_cast<DbgVariableRecord>(&record)) {
      mention(variable->getRawLocation());
      mention(variable->getRawVariable());
      if (variable->isDbgAssign()) {
        mention(variable->getRawAssignID());
        mention(variable->getRawAddress());
      }
    } else {
      mention(cast<DbgLabelRecord>(record).getRawLabel());
    }
    mention(record.getDebugLoc().get());
  }

  Uses uses_;
  bool inMetadata_ = false;
  SmallPtrSet<Type*, 16> types_;
  SmallPtrSet<const Constant*, 16> constants_;
  SmallVector<std::pair<unsigned, MDNode*>, 8> attached_;
};

} // namespace

Uses usesOf(const GlobalValue& global) {
  Collector collector;
  collector.global(global);
  return collector.take();
}

Uses usesOf(const MDNode& node) {
  Collector collector;
  for (const MDOperand& operand : node.operands())
    collector.metadata(operand.get());
  return collector.take();
}

Uses usesOf(const NamedMDNode& list) {
  Collector collector;
  for (const MDNode* node : list.operands())
    collector.metadata(node);
  return collector.take();
}

} // namespace lanescope::engine
