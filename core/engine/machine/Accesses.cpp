#include "core/engine/machine/Accesses.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/CodeGen/MachineInstrBundle.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using Slot = RegisterFiles::Slot;

class AccessCollector {
public:
  AccessCollector(const MachineFunction& function, RegisterFiles& files, bool allocated)
      : function_(function), registers_(function.getRegInfo()), files_(files),
        allocated_(allocated), firstVirtual_(allocated ? files.slotCount() : 0),
        places_(function.getNumBlockIDs()) {}

  std::optional<Accesses> collect() {
    const Slot slots = firstVirtual_ + registers_.getNumVirtRegs();
    found_.files.resize(slots);
    found_.inParts.resize(slots);
    found_.given.resize(slots);
    for (const auto& [place, block] : enumerate(function_))
      places_[block.getNumber()] = place;
    const std::size_t count = function_.getInstructionCount();
    found_.starts.reserve(count + 1);
    found_.all.reserve(4 * count);
    if (allocated_ && !function_.empty())
      describePhysical();
    for (const MachineBasicBlock& block : function_)
      add(block);
    found_.starts.push_back(found_.all.size());
    return unsettled_ ? std::nullopt : std::optional(std::move(found_));
  }

private:
  void describePhysical() {
    for (Slot slot = 0; slot < firstVirtual_; ++slot) {
      found_.files[slot] = files_.fileOf(slot);
      if (registers_.reservedRegsFrozen() && registers_.isReserved(files_.registerAt(slot)))
        found_.given.set(slot);
    }
    for (const auto& given : function_.front().liveins_dbg())
      if (const RegisterFiles::Span span = files_.spanOf(given.PhysReg); span.count > 0)
        found_.given.set(span.first, span.first + span.count);
  }

  void add(const MachineBasicBlock& block) {
    const auto placesOf = [&](auto&& blocks) {
      return map_to_vector<2>(
          blocks, [&](const MachineBasicBlock* each) { return places_[each->getNumber()]; });
    };
    found_.predecessors.push_back(placesOf(block.predecessors()));
    found_.successors.push_back(placesOf(block.successors()));
    const std::size_t first = found_.starts.size();
    for (const MachineInstr& instruction : block.instrs()) {
      found_.starts.push_back(found_.all.size());
      if (instruction.isDebugInstr() ||
          (allocated_ ? instruction.isBundle() : instruction.isBundledWithPred()))
        continue;
      const auto addEach = [&](auto&& operands) {
        for (const MachineOperand& operand : operands)
          if (operand.isReg() &&
              (operand.isDef() || operand.readsReg() || (allocated_ && !operand.isUndef())))
            add(operand);
      };
      if (!allocated_ && instruction.isBundledWithSucc() && !instruction.isBundle())
        addEach(const_mi_bundle_ops(instruction));
      else
        addEach(instruction.operands());
    }
    found_.blocks.emplace_back(first, found_.starts.size());
  }

  void add(const MachineOperand& operand) {
    const Register name = operand.getReg();
    Access access{.kind = !operand.isDef()           ? Access::Kind::Read
                          : operand.isEarlyClobber() ? Access::Kind::EarlyWrite
                                                     : Access::Kind::Write};
    if (name.isPhysical() && allocated_) {
      const RegisterFiles::Span span = files_.spanOf(name);
      access.lanes = span.halves;
      for (access.slot = span.first; access.slot < span.first + span.count; ++access.slot)
        found_.all.push_back(access);
    }
    if (!name.isVirtual())
      return;

    access.slot = firstVirtual_ + name.virtRegIndex();
    access.lanes = describe(name, found_.files[access.slot]);
    if (const unsigned part = operand.getSubReg()) {
      access.lanes =
          registers_.getTargetRegisterInfo()->getSubRegIndexLaneMask(part).getAsInteger();
      access.discards = operand.isDef() && operand.isUndef();
      found_.inParts.set(access.slot);
    }
    if (!operand.isDef() && operand.getParent()->isPHI()) {
      access.kind = Access::Kind::ReadOnEdge;
      access.from = places_[std::next(&operand)->getMBB()->getNumber()];
    }
    found_.all.push_back(access);
  }

  /// Returns all its lanes.
  Lanes describe(Register name, File& file) {
    if (const TargetRegisterClass* kind = registers_.getRegClassOrNull(name)) {
      file = files_.fileOf(*kind);
      return kind->getLaneMask().getAsInteger();
    }
    unsettled_ = true;
    return 0;
  }

  const MachineFunction& function_;
  const MachineRegisterInfo& registers_;
  RegisterFiles& files_;
  bool allocated_;
  Slot firstVirtual_;
  /// By a block's number.
  std::vector<std::uint32_t> places_;
  Accesses found_;
  bool unsettled_ = false;
};

} // namespace

std::optional<Accesses> Accesses::of(const MachineFunction& function, RegisterFiles& files,
                                     bool allocated) {
  return AccessCollector(function, files, allocated).collect();
}

} // namespace lanescope::engine
