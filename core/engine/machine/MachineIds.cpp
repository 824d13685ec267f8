#include "core/engine/machine/MachineIds.h"

#include "core/engine/llvm/Mixer.h"
#include "core/engine/llvm/internals/Marks.h"
#include "core/engine/machine/MachineText.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using trace::InstructionId;
using trace::Spill;

/// An instruction stays a spill when a later pass puts its slot in the lanes of a register.
void describe(Tracked& tracked, const MachineInstr& instruction, const MachineFrameInfo& frame) {
  tracked.line.text.clear();
  tracked.location = instruction.getDebugLoc();
  tracked.opcode = instruction.getOpcode();
  tracked.pointer = instruction.memoperands_empty()
                        ? nullptr
                        : instruction.memoperands().front()->getOpaqueValue();
  tracked.terminator = instruction.isTerminator(MachineInstr::IgnoreBundle);
  const MachineOperand* first = instruction.operands_begin();
  tracked.result =
      instruction.getNumOperands() > 0 && first->isReg() && first->isDef() && !first->isImplicit()
          ? first->getReg()
          : Register();
  for (const MachineMemOperand* memory : instruction.memoperands())
    if (const auto* stack =
            dyn_cast_if_present<FixedStackPseudoSourceValue>(memory->getPseudoValue());
        stack && frame.isSpillSlotObjectIndex(stack->getFrameIndex()) && !instruction.isBundle()) {
      tracked.slot = stack->getFrameIndex();
      tracked.spill = memory->isStore() ? Spill::Store : Spill::Reload;
    }
}

/// AMDGPU spills SGPRs to the lanes of a VGPR, and VGPRs to spare AGPRs.
Spill spillToRegister(const MachineInstr& instruction, const TargetInstrInfo& opcodes) {
  const StringRef name = opcodes.getName(instruction.getOpcode());
  if (name == "SI_SPILL_S32_TO_VGPR" || name == "SI_RESTORE_S32_FROM_VGPR")
    return name.contains("SPILL") ? Spill::Store : Spill::Reload;
  if (name.starts_with("V_ACCVGPR_") && instruction.getAsmPrinterFlag(MachineInstr::ReloadReuse))
    return name.contains("WRITE") ? Spill::Store : Spill::Reload;
  return Spill::None;
}

Fingerprint placeOf(const Tracked& each) {
  Mixer mixer;
  mixer.add(each.block, each.location, each.slot);
  return mixer.result() >> 1; // DenseMap keeps the highest keys for itself.
}

Fingerprint likenessOf(const Tracked& each) {
  if (each.result.isVirtual())
    return each.result.id();
  const bool plain = !each.location && !each.result && each.slot == Tracked::noSlot;
  Mixer mixer;
  mixer.add(placeOf(each), each.result.id(), each.terminator, plain ? each.opcode : 0);
  return mixer.result() >> 1;
}

Stamps::Access accessOf(const MachineInstr& instruction) {
  return instruction.mayStore()  ? Stamps::Access::Store
         : instruction.mayLoad() ? Stamps::Access::Load
                                 : Stamps::Access::None;
}

/// The sources of the instructions that have no id yet, as far as they are found.
class Origins {
public:
  explicit Origins(ArrayRef<Tracked> all) : all_(all), sources_(all.size()) {}

  InstructionId& of(const Tracked& fresh) { return sources_[&fresh - all_.data()]; }

  /// Of the first virtual register that the instruction reads.
  InstructionId ofOperand(const MachineInstr& instruction) {
    for (const MachineOperand& operand : instruction.all_uses())
      if (operand.getReg().isVirtual())
        return among(instruction.getMF()->getRegInfo().def_instructions(operand.getReg()));
    return {};
  }

  InstructionId ofUser(const Tracked& fresh) {
    return among(fresh.instruction->getMF()->getRegInfo().use_nodbg_instructions(fresh.result));
  }

private:
  InstructionId among(const auto& instructions) {
    if (places_.empty()) {
      places_.reserve(all_.size());
      for (const Tracked& each : all_)
        places_[each.instruction] = &each;
    }
    for (const MachineInstr& instruction : instructions)
      if (const Tracked* each = places_.lookup(&instruction))
        if (const InstructionId id = each->id.valid() ? each->id : of(*each); id.valid())
          return id;
    return {};
  }

  ArrayRef<Tracked> all_;
  std::vector<InstructionId> sources_;
  DenseMap<const MachineInstr*, const Tracked*> places_;
};

} // namespace

bool MachineIds::follow(MachineFunction& function, std::vector<InstructionId>& inherited) {
  // Most passes change nothing, and most of the rest only change instructions in place.
  bool differs = false;
  std::size_t kept = 0;
  SmallVector<MachineInstr*, 0> rest;
  const auto refresh = [&](Tracked& tracked, const MachineInstr& instruction) {
    const Fingerprint print = fingerprint(instruction, function.getRegInfo());
    differs = differs || tracked.block != instruction.getParent();
    tracked.block = instruction.getParent();
    if (std::exchange(tracked.print, print) != print) {
      describe(tracked, instruction, function.getFrameInfo());
      differs = true;
    }
  };
  for (MachineBasicBlock& block : function)
    for (MachineInstr& instruction : block.instrs())
      if (rest.empty() && kept < all_.size() && all_[kept].instruction == &instruction &&
          internals::wasSeen(instruction))
        refresh(all_[kept++], instruction);
      else
        rest.push_back(&instruction);
  if (rest.empty() && kept == all_.size())
    return differs;

  std::vector<Tracked> gone(
      std::make_move_iterator(all_.begin() + static_cast<std::ptrdiff_t>(kept)),
      std::make_move_iterator(all_.end()));
  DenseMap<const MachineInstr*, Tracked*> before(gone.size());
  for (Tracked& each : gone)
    before[each.instruction] = &each;
  all_.resize(kept);
  all_.reserve(kept + rest.size());
  std::vector<Tracked*> fresh;
  for (MachineInstr* instruction : rest) {
    Tracked* old = internals::wasSeen(*instruction) ? before.lookup(instruction) : nullptr;
    Tracked& now = all_.emplace_back(old ? std::exchange(*old, {}) : Tracked{instruction});
    refresh(now, *instruction);
    if (old)
      continue;
    internals::markAsSeen(*instruction);
    now.spill =
        std::max(now.spill, spillToRegister(*instruction, *function.getSubtarget().getInstrInfo()));
    fresh.push_back(&now);
  }
  std::erase_if(gone, [](const Tracked& each) { return !each.id.valid(); });

  inherit(gone, fresh, inherited);
  std::erase_if(fresh, [](const Tracked* each) { return each->id.valid(); });
  derive(gone, fresh);
  return true;
}

void MachineIds::inherit(ArrayRef<Tracked> gone, ArrayRef<Tracked*> fresh,
                         std::vector<InstructionId>& inherited) {
  if (fresh.empty())
    return;
  DenseMap<Fingerprint, SmallVector<const Tracked*, 1>> alike;
  for (const Tracked& each : reverse(gone))
    alike[likenessOf(each)].push_back(&each);
  for (Tracked* heir : fresh)
    if (const auto found = alike.find(likenessOf(*heir));
        found != alike.end() && !found->second.empty()) {
      const Tracked& old = *found->second.pop_back_val();
      inherited.push_back(heir->id = old.id);
      heir->spill = std::max(heir->spill, old.spill);
    }
}

void MachineIds::derive(ArrayRef<Tracked> gone, ArrayRef<Tracked*> fresh) {
  if (fresh.empty())
    return;
  DenseMap<Fingerprint, InstructionId> replaced;
  // Two accesses that are merged lose their locations, but not their pointers.
  DenseMap<const void*, InstructionId> accessing;
  for (const Tracked& each : gone) {
    if (each.location || each.slot != Tracked::noSlot)
      replaced.try_emplace(placeOf(each), each.id);
    accessing.try_emplace(each.pointer, each.id);
  }

  Origins origins(all_);
  for (const Tracked* each : fresh) {
    const MachineInstr& instruction = *each->instruction;
    InstructionId& source = origins.of(*each);
    source = replaced.lookup(placeOf(*each));
    if (!source.valid() &&
        (each->spill == Spill::Store || (!each->location && instruction.isCopy())))
      source = origins.ofOperand(instruction);
    if (source.valid() && each->spill == Spill::Store && each->slot != Tracked::noSlot)
      slotValues_.try_emplace(each->slot, source);
    if (!source.valid() && stamps_)
      source = stamps_->at(each->location, each->block->getBasicBlock(), accessOf(instruction));
    if (!source.valid() && each->pointer)
      source = accessing.lookup(each->pointer);
  }
  for (const Tracked* each : reverse(fresh))
    if (InstructionId& source = origins.of(*each); each->spill == Spill::Reload &&
                                                   each->result.isVirtual() &&
                                                   slotValues_.contains(each->slot))
      source = slotValues_.at(each->slot);
    else if (!source.valid() && each->result.isVirtual())
      source = origins.ofUser(*each);

  for (Tracked* each : fresh) {
    each->id = writer_.newInstruction();
    if (const InstructionId source = origins.of(*each); source.valid())
      writer_.add(trace::Derivation{writer_.nextStep(), each->id, source});
  }
}

} // namespace lanescope::engine
