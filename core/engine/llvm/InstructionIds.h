// Gives each instruction an id that lasts through renumbering and moves. A new instruction that
// took over all the uses of one that is now gone inherits its id.
#pragma once

#include "core/trace/Writer.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/ValueMap.h>

#include <vector>

namespace lanescope::engine {

class InstructionIds {
public:
  explicit InstructionIds(trace::Writer& writer) : writer_(writer) {}

  /// In program order. Ids that are inherited just now are also added to `inherited`.
  std::vector<trace::InstructionId> of(const llvm::Function& function,
                                       std::vector<trace::InstructionId>* inherited = nullptr);

  /// Not valid for one that of() has not seen.
  trace::InstructionId of(const llvm::Instruction& inst) const { return ids_.lookup(&inst); }
  /// For a copy of the function that had them.
  void adopt(const llvm::Function& function, llvm::ArrayRef<trace::InstructionId> ids);

private:
  struct Watch : llvm::ValueMapConfig<const llvm::Value*> {
    static constexpr bool FollowRAUW = false; // NOLINT(readability-identifier-naming): LLVM's name
    using ExtraData = InstructionIds*;
    static void onRAUW(InstructionIds* self, const llvm::Value* old, const llvm::Value* fresh);
    static void onDelete(InstructionIds* self, const llvm::Value* old);
  };

  trace::Writer& writer_;
  llvm::ValueMap<const llvm::Value*, trace::InstructionId, Watch> ids_{this};
  llvm::ValueMap<const llvm::Value*, trace::InstructionId> heirs_;
  std::vector<bool> inUse_;
};

} // namespace lanescope::engine
