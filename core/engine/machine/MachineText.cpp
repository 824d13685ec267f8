#include "core/engine/machine/MachineText.h"

#include "core/engine/llvm/Mixer.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Support/Format.h>

#include <cmath>

namespace lanescope::engine {
namespace {

using namespace llvm;

void add(Mixer& mixer, const MachineOperand& operand, const MachineRegisterInfo& registers) {
  switch (operand.getType()) {
  case MachineOperand::MO_Register: {
    const Register name = operand.getReg();
    std::uint64_t word = std::uint64_t{name.id()} << 16 | operand.getSubReg();
    for (const bool flag :
         {operand.isDef(), operand.isImplicit(), operand.isKill(), operand.isDead(),
          operand.isUndef(), operand.isEarlyClobber(), operand.isInternalRead(), operand.isTied(),
          name.isPhysical() && operand.isRenamable()})
      word = word << 1 | static_cast<std::uint64_t>(flag);
    mixer.add(word);
    if (name.isVirtual())
      mixer.add(registers.getRegClassOrRegBank(name).getOpaqueValue(),
                registers.getType(name).getUniqueRAWLLTData());
    return;
  }
  case MachineOperand::MO_Immediate:
    return mixer.add(~operand.getImm() ^ std::int64_t{operand.getTargetFlags()} << 48);
  case MachineOperand::MO_MachineBasicBlock:
    return mixer.add(operand.getMBB(), operand.getMBB()->getNumber());
  default:
    return mixer.add(static_cast<std::size_t>(hash_value(operand)));
  }
}

void printEdges(const MachineBasicBlock& block, raw_ostream& out) {
  if (!block.pred_empty()) {
    out << "; predecessors: ";
    for (ListSeparator comma; const MachineBasicBlock* before : block.predecessors())
      out << comma << printMBBReference(*before);
    out << '\n';
  }
  if (block.succ_empty())
    return;
  out << "  successors: ";
  ListSeparator comma;
  for (auto edge = block.succ_begin(); edge != block.succ_end(); ++edge) {
    out << comma << printMBBReference(**edge);
    if (block.hasSuccessorProbabilities())
      out << format("(0x%08x)", block.getSuccProbability(edge).getNumerator());
  }
  for (auto edge = block.succ_begin();
       block.hasSuccessorProbabilities() && edge != block.succ_end(); ++edge) {
    const BranchProbability chance = block.getSuccProbability(edge);
    out << (edge == block.succ_begin() ? "; " : ", ") << printMBBReference(**edge)
        << format("(%.2f%%)",
                  std::rint(1e4 * chance.getNumerator() / BranchProbability::getDenominator()) /
                      100);
  }
  out << '\n';
}

} // namespace

Fingerprint fingerprint(const MachineInstr& instruction, const MachineRegisterInfo& registers) {
  Mixer mixer;
  mixer.add(std::uint64_t{instruction.getOpcode()} << 32 | instruction.getFlags(),
            instruction.getDebugLoc().get());
  for (const MachineOperand& operand : instruction.operands())
    add(mixer, operand, registers);
  for (const MachineMemOperand* memory : instruction.memoperands())
    mixer.add(memory, memory->getFlags(), memory->getBaseAlign().value(), memory->getOpaqueValue(),
              memory->getOffset());
  return mixer.result();
}

Fingerprint fingerprint(const MachineBasicBlock& block) {
  Mixer mixer;
  mixer.add(&block, block.getNumber(), block.getBasicBlock(), block.getAlignment().value(),
            block.hasAddressTaken(), block.pred_size(),
            block.getParent()->getRegInfo().tracksLiveness());
  for (const MachineBasicBlock* before : block.predecessors())
    mixer.add(before->getNumber());
  for (auto edge = block.succ_begin(); edge != block.succ_end(); ++edge)
    mixer.add((*edge)->getNumber(), block.hasSuccessorProbabilities()
                                        ? block.getSuccProbability(edge).getNumerator()
                                        : 0);
  for (const auto& given : block.liveins_dbg())
    mixer.add(given.PhysReg.id(), given.LaneMask.getAsInteger());
  return mixer.result();
}

Fingerprint fingerprint(const MachineFunction& function) {
  using Property = MachineFunctionProperties::Property;
  Mixer mixer;
  for (unsigned each = 0; each <= static_cast<unsigned>(Property::LastProperty); ++each)
    mixer.add(function.getProperties().hasProperty(static_cast<Property>(each)));
  const MachineFrameInfo& frame = function.getFrameInfo();
  for (int object = frame.getObjectIndexBegin(); object < frame.getObjectIndexEnd(); ++object)
    if (frame.isDeadObjectIndex(object))
      mixer.add(object);
    else
      mixer.add(frame.getObjectSize(object), frame.getObjectOffset(object),
                frame.getObjectAlign(object).value() << 8 | frame.getStackID(object));
  if (const MachineJumpTableInfo* tables = function.getJumpTableInfo())
    for (const MachineJumpTableEntry& table : tables->getJumpTables())
      for (const MachineBasicBlock* block : table.MBBs)
        mixer.add(block->getNumber());
  mixer.add(function.getConstantPool()->getConstants().size());
  for (const auto& [physical, copy] : function.getRegInfo().liveins())
    mixer.add(physical.id(), copy.id());
  return mixer.result();
}

StringRef textOf(const MachineInstr& instruction, ModuleSlotTracker& slots, bool withLocation) {
  // LLVM writes a register's name a letter at a time, which is slow without a buffer.
  static std::string text;
  static auto* const out = [] {
    auto* stream = new raw_string_ostream(text);
    stream->SetBuffered();
    return stream;
  }();
  text.clear();
  instruction.print(*out, slots, true, false, !withLocation, false,
                    instruction.getMF()->getSubtarget().getInstrInfo());
  out->flush();
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos;)
    text[at] = ' ';
  return text;
}

std::string textOf(const MachineBasicBlock& block, ModuleSlotTracker& slots) {
  const MachineRegisterInfo& registers = block.getParent()->getRegInfo();
  std::string text;
  raw_string_ostream out(text);
  block.printName(out, MachineBasicBlock::PrintNameIr | MachineBasicBlock::PrintNameAttributes,
                  &slots);
  std::ranges::replace(text, '\n', ' ');
  out << ":\n";
  printEdges(block, out);
  if (block.livein_empty() || !registers.tracksLiveness())
    return text;
  out << "  liveins: ";
  for (ListSeparator comma; const auto& given : block.liveins()) {
    out << comma << printReg(given.PhysReg, registers.getTargetRegisterInfo());
    if (!given.LaneMask.all())
      out << ":0x" << PrintLaneMask(given.LaneMask);
  }
  return text + '\n';
}

std::string textOf(const MachineFunction& function) {
  const MachineRegisterInfo& registers = function.getRegInfo();
  std::string text;
  raw_string_ostream out(text);
  out << "# Machine code for function " << function.getName() << ": ";
  function.getProperties().print(out);
  out << '\n';
  function.getFrameInfo().print(function, out);
  if (const MachineJumpTableInfo* tables = function.getJumpTableInfo())
    tables->print(out);
  function.getConstantPool()->print(out);
  if (registers.livein_empty())
    return text;
  out << "Function Live Ins: ";
  for (ListSeparator comma; const auto& [physical, copy] : registers.liveins()) {
    out << comma << printReg(physical, registers.getTargetRegisterInfo());
    if (copy)
      out << " in " << printReg(copy, registers.getTargetRegisterInfo());
  }
  return text + '\n';
}

} // namespace lanescope::engine
