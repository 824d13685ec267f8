#include "core/engine/machine/Allocations.h"

#include "core/target/Lanes.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/IR/InstIterator.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using trace::Allocation;

bool isShared(const GlobalVariable& variable) {
  return variable.getAddressSpace() == target::sharedAddressSpace;
}

Allocation describe(const GlobalVariable& variable, trace::InstructionId use) {
  SmallVector<DIGlobalVariableExpression*> declarations;
  variable.getDebugInfo(declarations);
  return {
      Allocation::Kind::Shared, variable.getName().str(),
      variable.getValueType()->isSized()
          ? variable.getDataLayout().getTypeAllocSize(variable.getValueType()).getKnownMinValue()
          : 0,
      use, declarations.empty() ? 0 : declarations.front()->getVariable()->getLine()};
}

void addShared(const Value& operand, trace::InstructionId use, std::vector<Allocation>& all) {
  if (const auto* variable = dyn_cast<GlobalVariable>(&operand)) {
    if (isShared(*variable) && !variable->getName().starts_with("llvm.") &&
        std::ranges::count(all, std::string_view(variable->getName()), &Allocation::name) == 0)
      all.push_back(describe(*variable, use));
  } else if (const auto* expression = dyn_cast<ConstantExpr>(&operand)) {
    for (const Value* part : expression->operand_values())
      addShared(*part, use, all);
  }
}

void addShared(const Function& function, const ModuleWatcher& watcher,
               std::vector<Allocation>& all) {
  for (const Instruction& inst : instructions(function))
    for (const Value* operand : inst.operand_values())
      if (isa<GlobalVariable, ConstantExpr>(operand))
        addShared(*operand, watcher.idOf(inst), all);
}

} // namespace

Allocations::Allocations(const Module& module, ModuleWatcher& watcher) : watcher_(watcher) {
  if (none_of(module.globals(), isShared))
    return;
  // From each function that uses some, up to all that reach it.
  for (const Function& user : module) {
    std::vector<Allocation> own;
    addShared(user, watcher, own);
    SmallSetVector<const Function*, 8> reaching;
    if (!own.empty())
      reaching.insert(&user);
    for (std::size_t i = 0; i < reaching.size(); ++i) {
      std::vector<Allocation>& all = shared_[watcher.symbolOf(*reaching[i])];
      for (const Allocation& each : own)
        if (std::ranges::count(all, each.name, &Allocation::name) == 0)
          all.push_back(each);
      for (const User* site : reaching[i]->users())
        if (const auto* call = dyn_cast<CallBase>(site))
          reaching.insert(call->getFunction());
    }
  }
}

std::vector<Allocation> Allocations::of(const MachineFunction& function,
                                        ArrayRef<Tracked> instructions) const {
  std::vector<Allocation> all;
  if (const auto known = shared_.find(watcher_.symbolOf(function.getFunction()));
      known != shared_.end())
    all = known->second;
  addShared(function.getFunction(), watcher_, all); // An alloca may have been moved there.

  DenseMap<int, trace::InstructionId> stores;
  for (const Tracked& each : instructions)
    if (each.spill == trace::Spill::Store)
      stores.try_emplace(each.slot, each.id);
  DenseMap<int, const DILocalVariable*> declared;
  for (const auto& variable : function.getInStackSlotVariableDbgInfo())
    declared[variable.getStackSlot()] = variable.Var;

  const MachineFrameInfo& frame = function.getFrameInfo();
  for (int object = frame.getObjectIndexBegin(); object < frame.getObjectIndexEnd(); ++object) {
    if (frame.isDeadObjectIndex(object) || frame.getStackID(object) != TargetStackID::Default)
      continue;
    const auto bytes = static_cast<std::uint64_t>(frame.getObjectSize(object));
    const DILocalVariable* variable = declared.lookup(object);
    if (frame.isSpillSlotObjectIndex(object))
      all.push_back({Allocation::Kind::Spill, "", bytes, stores.lookup(object)});
    else if (const AllocaInst* alloca = frame.getObjectAllocation(object))
      all.push_back({Allocation::Kind::Alloca,
                     (variable ? variable->getName() : alloca->getName()).str(), bytes,
                     watcher_.idOf(*alloca), variable ? variable->getLine() : 0});
  }
  return all;
}

} // namespace lanescope::engine
