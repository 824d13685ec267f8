// The parts of a machine function as llc dumps them, each with a quick hash of all that shows in
// it. The hashes are taken after every pass, and only a part whose hash is new is printed.
#pragma once

#include "core/engine/llvm/Fingerprint.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/ModuleSlotTracker.h>

namespace lanescope::engine {

Fingerprint fingerprint(const llvm::MachineInstr& instruction,
                        const llvm::MachineRegisterInfo& registers);
/// Of its label, edges and live-in registers.
Fingerprint fingerprint(const llvm::MachineBasicBlock& block);
/// Of what stands above the first block.
Fingerprint fingerprint(const llvm::MachineFunction& function);

/// Without a line end. It holds until the next call.
llvm::StringRef textOf(const llvm::MachineInstr& instruction, llvm::ModuleSlotTracker& slots,
                       bool withLocation);
std::string textOf(const llvm::MachineBasicBlock& block, llvm::ModuleSlotTracker& slots);
std::string textOf(const llvm::MachineFunction& function);

} // namespace lanescope::engine
