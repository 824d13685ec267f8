// What a function's scratch and shared memory are made of.
#pragma once

#include "core/engine/llvm/ModuleWatcher.h"
#include "core/engine/machine/MachineIds.h"

namespace lanescope::engine {

class Allocations {
public:
  /// Before the back end runs, since it merges shared variables and loses their names.
  Allocations(const llvm::Module& module, ModuleWatcher& watcher);

  /// As the function is emitted.
  std::vector<trace::Allocation> of(const llvm::MachineFunction& function,
                                    llvm::ArrayRef<Tracked> instructions) const;

private:
  ModuleWatcher& watcher_;
  /// What each function uses, itself or through its calls.
  std::unordered_map<trace::SymbolId, std::vector<trace::Allocation>> shared_;
};

} // namespace lanescope::engine
