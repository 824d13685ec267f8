#include "core/engine/llvm/InstructionIds.h"

#include <llvm/IR/InstIterator.h>

namespace lanescope::engine {

using namespace llvm;

void InstructionIds::Watch::onRAUW(InstructionIds* self, const Value* old, const Value* fresh) {
  if (isa<Instruction>(fresh) && self->ids_.count(fresh) == 0)
    self->heirs_.insert({fresh, self->ids_.lookup(old)});
}

void InstructionIds::Watch::onDelete(InstructionIds* self, const Value* old) {
  self->inUse_[self->ids_.lookup(old).value] = false;
}

std::vector<trace::InstructionId> InstructionIds::of(const Function& function,
                                                     std::vector<trace::InstructionId>* inherited) {
  std::vector<trace::InstructionId> ids;
  for (const Instruction& inst : instructions(function)) {
    if (const auto known = ids_.find(&inst); known != ids_.end()) {
      ids.push_back(known->second);
      // A passing instruction may have handed it a claim, which it must not hand on in its turn.
      if (!heirs_.empty())
        heirs_.erase(&inst);
      continue;
    }
    trace::InstructionId id = heirs_.lookup(&inst);
    if (!id.valid() || inUse_[id.value]) {
      id = writer_.newInstruction();
      inUse_.resize(std::size_t{id.value} + 1);
    } else if (inherited) {
      inherited->push_back(id);
    }
    inUse_[id.value] = true;
    ids_.insert({&inst, id});
    heirs_.erase(&inst);
    ids.push_back(id);
  }
  return ids;
}

void InstructionIds::adopt(const Function& function, ArrayRef<trace::InstructionId> ids) {
  for (const auto& [inst, id] : zip(instructions(function), ids)) {
    ids_.insert({&inst, id});
    inUse_.resize(std::max(inUse_.size(), std::size_t{id.value} + 1));
    inUse_[id.value] = true;
  }
}

} // namespace lanescope::engine
