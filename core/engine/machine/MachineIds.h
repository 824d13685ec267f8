// Follows the instructions of one machine function from pass to pass. One that is changed in place
// or moved keeps its id. A new one takes the id of one that is gone, if it defines the same
// register or is in every other way its like. Any other is derived from what it was made of or for:
// a spill from the value that it holds, a constant from its first user.
#pragma once

#include "core/engine/llvm/Fingerprint.h"
#include "core/engine/llvm/Stamps.h"
#include "core/engine/machine/Pieces.h"

#include <llvm/CodeGen/MachineFunction.h>

namespace lanescope::engine {

struct Tracked {
  static constexpr int noSlot = std::numeric_limits<int>::min();

  /// Only until the next pass.
  const llvm::MachineInstr* instruction = nullptr;
  Fingerprint print = 0;
  trace::InstructionId id;
  /// Empty until it is printed, and again when it changes.
  Piece line;
  trace::Spill spill = trace::Spill::None;
  // The rest is what an heir is known by.
  const llvm::MachineBasicBlock* block = nullptr;
  const llvm::DILocation* location = nullptr;
  llvm::Register result;
  /// The pointer in the IR through which it accesses memory.
  const void* pointer = nullptr;
  /// The spill slot that it stores to or loads from.
  int slot = noSlot;
  unsigned opcode = 0;
  bool terminator = false;
};

class MachineIds {
public:
  /// `stamps` may be null.
  MachineIds(trace::Writer& writer, const Stamps* stamps) : writer_(writer), stamps_(stamps) {}

  /// Returns whether anything differs. Ids that were taken over are added to `inherited`.
  bool follow(llvm::MachineFunction& function, std::vector<trace::InstructionId>& inherited);

  /// In program order, with those inside bundles.
  llvm::MutableArrayRef<Tracked> all() { return all_; }
  llvm::ArrayRef<Tracked> all() const { return all_; }

  void forget() { all_ = std::vector<Tracked>(); }

private:
  void inherit(llvm::ArrayRef<Tracked> gone, llvm::ArrayRef<Tracked*> fresh,
               std::vector<trace::InstructionId>& inherited);
  void derive(llvm::ArrayRef<Tracked> gone, llvm::ArrayRef<Tracked*> fresh);

  trace::Writer& writer_;
  const Stamps* stamps_;
  std::vector<Tracked> all_;
  /// What each spill slot was made for.
  llvm::DenseMap<int, trace::InstructionId> slotValues_;
};

} // namespace lanescope::engine
