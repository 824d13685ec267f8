// Tells what the back end made each instruction of. Nothing but a debug location gets through
// instruction selection, so each instruction is stamped with one whose line is its id. The module
// gets no compile unit and no function a subprogram, so no line is ever emitted, and the stamps
// are lifted whenever the IR is printed.
//
// A module with debug info of its own is left as it is. Its own locations then tell, as far as
// they differ.
#pragma once

#include "core/trace/Writer.h"

#include <llvm/IR/Module.h>

namespace lanescope::engine {

class Stamps {
public:
  /// Tells apart instructions that share a location of the module's own.
  enum class Access : std::uint8_t { None, Load, Store };

  Stamps(const llvm::Module& module, trace::Writer& writer);

  /// Whether the locations are ours.
  bool areOurs() const { return scope_ != nullptr; }

  /// Returns the source of each instruction.
  std::vector<trace::InstructionId> lift(llvm::Function& function) const;
  /// Records a derivation for each id that is new. `sources` are from lift(), or empty.
  void put(llvm::Function& function, llvm::ArrayRef<trace::InstructionId> ids,
           llvm::ArrayRef<trace::InstructionId> sources = {});

  trace::InstructionId at(const llvm::DILocation* location, const llvm::BasicBlock* block,
                          Access access) const;

private:
  trace::Writer& writer_;
  llvm::DISubprogram* scope_ = nullptr;
  /// Null for each, where the locations are the module's.
  llvm::DenseMap<std::uint32_t, llvm::DILocation*> byId_;
  llvm::DenseMap<std::tuple<const llvm::DILocation*, const llvm::BasicBlock*, Access>,
                 trace::InstructionId>
      byLocation_;
};

/// The first stamp that a message of LLVM's mentions.
trace::InstructionId stampIn(llvm::StringRef message);
/// The message as it would read without stamps.
std::string withoutStamps(llvm::StringRef message);

} // namespace lanescope::engine
