// A machine instruction has no handle, and a new one often lies where a freed one did. But it has a
// byte of flags for the assembly printer, which starts as zero, also in a copy, and whose top bit
// no target uses.
#pragma once

#include <llvm/CodeGen/MachineInstr.h>

namespace lanescope::engine::internals {

inline constexpr std::uint8_t seenFlag = 0x80;

inline void markAsSeen(llvm::MachineInstr& instruction) {
  instruction.setAsmPrinterFlag(seenFlag);
}

inline bool wasSeen(const llvm::MachineInstr& instruction) {
  return (instruction.getAsmPrinterFlags() & seenFlag) != 0;
}

} // namespace lanescope::engine::internals
