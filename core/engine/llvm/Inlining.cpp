#include "core/engine/llvm/Inlining.h"

#include <llvm/IR/InstIterator.h>

namespace lanescope::engine {

using namespace llvm;

bool Inlining::isInliner(StringRef passClass) {
  return passClass == "InlinerPass" || passClass == "AlwaysInlinerPass" ||
         passClass == "ModuleInlinerPass";
}

Inlining::Inlining(ArrayRef<Function*> callers, ModuleWatcher& watcher) {
  // A larger one is seldom inlined, and would be tagged in vain for each of its callers.
  constexpr unsigned largestTagged = 500;
  SmallSetVector<Function*, 8> callees;
  for (Function* caller : callers)
    for (const Instruction& inst : instructions(*caller))
      if (const auto* call = dyn_cast<CallBase>(&inst); call && !call->isNoInline())
        if (Function* callee = call->getCalledFunction(); callee && !callee->isDeclaration())
          callees.insert(callee);
  callees.remove_if([](const Function* callee) {
    return !callee->hasFnAttribute(Attribute::AlwaysInline) && !callee->hasOneUse() &&
           !hasNItemsOrLess(instructions(*callee), largestTagged);
  });
  if (callees.empty())
    return;

  LLVMContext& context = callers.front()->getContext();
  kind_ = context.getMDKindID("lanescope.id");
  callers_.assign(callers.begin(), callers.end());
  callees_.assign(callees.begin(), callees.end());
  for (Function* callee : callees)
    for (Instruction& inst : instructions(*callee))
      inst.setMetadata(
          kind_, MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(
                                          Type::getInt32Ty(context), watcher.idOf(inst).value))));
}

void Inlining::takeTags() {
  for (Value* caller : callers_)
    if (caller)
      for (Instruction& inst : instructions(*cast<Function>(caller)))
        if (const MDNode* tag = inst.getMetadata(kind_)) {
          copies_.emplace_back(&inst,
                               mdconst::extract<ConstantInt>(tag->getOperand(0))->getZExtValue());
          inst.setMetadata(kind_, nullptr);
        }
  for (Value* callee : callees_)
    if (callee)
      for (Instruction& inst : instructions(*cast<Function>(callee)))
        inst.setMetadata(kind_, nullptr);
}

void Inlining::link(ModuleWatcher& watcher, trace::Writer& writer,
                    trace::InstructionId firstNew) const {
  for (const auto& [copy, source] : copies_)
    if (const trace::InstructionId id = watcher.idOf(*copy);
        id.valid() && id >= firstNew && source.valid())
      writer.add(trace::Derivation{writer.nextStep(), id, source});
}

} // namespace lanescope::engine
