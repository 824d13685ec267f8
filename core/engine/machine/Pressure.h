// How many registers are live at each instruction of an AMDGPU function. LLVM's own tracker needs
// live intervals, which cannot be had after most passes without changing the function, so this
// works them out. Before allocation it gives what amdgpu-print-rp prints beside an instruction.
#pragma once

#include "core/engine/machine/RegisterFiles.h"

namespace lanescope::engine {

struct Pressure {
  /// `ids` are those of the instructions. Once the function is `allocated`, physical registers
  /// count too.
  static Pressure of(const llvm::MachineFunction& function,
                     llvm::ArrayRef<trace::InstructionId> ids, RegisterFiles& files,
                     bool allocated);

  /// For each instruction; empty where it is not known.
  std::vector<trace::Registers> live;
  std::vector<trace::LiveValue> atVgprPeak;
  std::vector<trace::LiveValue> atSgprPeak;
  std::optional<trace::Registers> allowed;
};

} // namespace lanescope::engine
