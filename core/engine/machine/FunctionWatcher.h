// Finds out what a pass did to one machine function, and writes that to the trace as a change.
#pragma once

#include "core/engine/llvm/ModuleWatcher.h"
#include "core/engine/machine/MachineIds.h"
#include "core/engine/machine/Pressure.h"

namespace lanescope::engine {

class FunctionWatcher {
public:
  /// What the functions of a module share.
  struct Shared {
    trace::Writer& writer;
    ModuleWatcher& module;
    llvm::ModuleSlotTracker slots;
    /// Null where the input is machine code.
    Stamps* stamps = nullptr;
    /// Set at the first function for AMDGPU.
    std::optional<RegisterFiles> files;
  };

  /// Takes the function over from the module's watcher.
  FunctionWatcher(const llvm::Function& function, Shared& shared);

  /// Returns whether it reads differently than at the last check.
  bool check(llvm::MachineFunction& function, trace::StepIndex step);
  /// Some of its registers are now physical ones.
  void setAllocated() { allocated_ = true; }

  const trace::Change& state() const { return state_; }
  const trace::Version& version() const { return version_; }
  /// The last step at which it was IR.
  trace::StepIndex lastInIr() const { return lastInIr_; }
  llvm::ArrayRef<Tracked> instructions() const { return ids_.all(); }
  const Pressure& pressure() const { return pressure_; }
  /// Of one of instructions(), without its place in the text or its divergence.
  trace::Instruction factsOf(std::size_t position) const;

  /// Frees what only check() needs.
  void finish();

private:
  /// The blocks and instructions. Their text is added to `pieces`.
  trace::Body list(const llvm::MachineFunction& function, std::vector<Piece*>& pieces);
  void addDivergence(llvm::MachineFunction& function, trace::Body& body) const;

  Shared& shared_;
  trace::Change state_;
  trace::Version version_;
  trace::StepIndex lastInIr_;
  MachineIds ids_;
  Pressure pressure_;
  bool allocated_ = false;
  /// Of all but the instructions.
  Fingerprint outline_ = 0;
  Fingerprint text_ = 0;
  std::vector<trace::InstructionId> identities_;
  /// The heading and the blocks' labels, by their fingerprints.
  std::unordered_map<Fingerprint, Piece> parts_;
  Piece end_;
  PieceStore store_;
};

} // namespace lanescope::engine
