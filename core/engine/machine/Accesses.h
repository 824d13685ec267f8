// What each instruction of an AMDGPU function reads and writes, as flat tables of slots. A slot is
// a numbered physical register or a virtual one, and has a pair of lanes for each 32 bits.
#pragma once

#include "core/engine/machine/RegisterFiles.h"

namespace lanescope::engine {

using Lanes = std::uint64_t;

/// How many 32-bit registers they touch.
inline std::uint32_t widthOf(Lanes lanes) {
  constexpr Lanes lowHalves = 0x5555'5555'5555'5555;
  return lanes <= 3 ? (lanes == 0 ? 0 : 1)
                    : static_cast<std::uint32_t>(llvm::popcount((lanes | lanes >> 1) & lowHalves));
}

struct Access {
  enum class Kind : std::uint8_t {
    Read,
    /// By a phi, at the end of the block `from`.
    ReadOnEdge,
    Write,
    /// Before the instruction has read its operands.
    EarlyWrite
  };

  bool writes() const { return kind >= Kind::Write; }

  RegisterFiles::Slot slot = 0;
  Kind kind = Kind::Read;
  /// A write that leaves the slot's other lanes undefined.
  bool discards = false;
  std::uint32_t from = 0;
  Lanes lanes = 0;
};

struct Accesses {
  using Range = std::pair<std::uint32_t, std::uint32_t>;

  /// Nothing where a register has no file yet, as early in GlobalISel. Physical registers are left
  /// out unless the function is `allocated`.
  static std::optional<Accesses> of(const llvm::MachineFunction& function, RegisterFiles& files,
                                    bool allocated);

  llvm::MutableArrayRef<Access> at(std::uint32_t instruction) {
    return llvm::MutableArrayRef(all).slice(starts[instruction],
                                            starts[instruction + 1] - starts[instruction]);
  }
  llvm::MutableArrayRef<Access> in(std::uint32_t block) {
    const auto [first, end] = blocks[block];
    return llvm::MutableArrayRef(all).slice(starts[first], starts[end] - starts[first]);
  }

  /// Before allocation, those of a bundle all belong to its first instruction.
  std::vector<Access> all;
  /// For each instruction, and one more.
  std::vector<std::uint32_t> starts;
  /// The instructions of each, in the function's order.
  std::vector<Range> blocks;
  std::vector<llvm::SmallVector<std::uint32_t, 2>> predecessors;
  std::vector<llvm::SmallVector<std::uint32_t, 2>> successors;
  // By slot.
  std::vector<File> files;
  /// Whether some operand names only a part of it.
  llvm::BitVector inParts;
  /// Whether it has a value as the function starts.
  llvm::BitVector given;
};

} // namespace lanescope::engine
