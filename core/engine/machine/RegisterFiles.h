// AMDGPU's registers as LLVM's tables have them: which file a class lies in, and which of the
// numbered 32-bit registers a physical one covers.
#pragma once

#include "core/trace/Machine.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace lanescope::engine {

/// Either is a class that the allocator may put in VGPRs or in AGPRs.
enum class File : std::uint8_t { Scalar, Vector, Accumulator, Either };

class RegisterFiles {
public:
  /// One of the numbered 32-bit registers, of all three files.
  using Slot = std::uint32_t;
  struct Span {
    Slot first = 0;
    /// 0 for a register such as `exec`.
    std::uint32_t count = 0;
    /// A bit for each half of a slot.
    std::uint64_t halves = 0;
  };

  explicit RegisterFiles(const llvm::TargetRegisterInfo& registers);

  Slot slotCount() const { return static_cast<Slot>(slots_.size()); }
  File fileOf(Slot slot) const { return slots_[slot].file; }
  llvm::MCRegister registerAt(Slot slot) const { return slots_[slot].physical; }
  /// Such as "v7" or "s[4:7]".
  std::string nameOf(Slot first, std::uint32_t count) const;

  Span spanOf(llvm::MCRegister physical);
  File fileOf(const llvm::TargetRegisterClass& kind);

  /// How many of each file the allocator may use. Nothing before that is settled.
  std::optional<trace::Registers> allowedIn(const llvm::MachineRegisterInfo& function) const;

private:
  struct Numbered {
    llvm::MCRegister physical;
    File file;
    std::uint32_t number;
  };

  const llvm::TargetRegisterInfo& registers_;
  std::vector<Numbered> slots_;
  /// By register unit.
  llvm::DenseMap<unsigned, std::pair<Slot, std::uint64_t>> halves_;
  std::vector<std::optional<Span>> spans_;
  std::vector<std::optional<File>> classes_;
};

} // namespace lanescope::engine
