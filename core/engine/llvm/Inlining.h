// Tells which instruction of a callee each inlined one is a copy of. The inliner copies metadata
// that it does not know, so for as long as it runs the callees' instructions carry their ids.
#pragma once

#include "core/engine/llvm/ModuleWatcher.h"

namespace lanescope::engine {

class Inlining {
public:
  static bool isInliner(llvm::StringRef passClass);

  /// Before the pass runs on `callers`.
  Inlining(llvm::ArrayRef<llvm::Function*> callers, ModuleWatcher& watcher);

  /// After it, and before the module is looked at.
  void takeTags();
  /// After that look. Ids from `firstNew` on were given by it.
  void link(ModuleWatcher& watcher, trace::Writer& writer, trace::InstructionId firstNew) const;

private:
  unsigned kind_ = 0;
  llvm::SmallVector<llvm::WeakVH> callers_;
  llvm::SmallVector<llvm::WeakVH> callees_;
  std::vector<std::pair<const llvm::Instruction*, trace::InstructionId>> copies_;
};

} // namespace lanescope::engine
