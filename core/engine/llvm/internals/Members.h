// Members of LLVM's classes that are protected or private, or that no accessor leads to.
#pragma once

#include <llvm/IR/GlobalValue.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/PassInstrumentation.h>

namespace lanescope::engine::internals {

/// Sets only the back pointer: the module's lists and symbol table are not touched. LLVM's printer
/// then walks that module, and not the global's own.
inline void setParent(llvm::GlobalValue& global, llvm::Module* module) {
  struct Access : llvm::GlobalValue {
    static auto member() { return &Access::setParent; }
  };
  (global.*Access::member())(module);
}

/// One word holds an instruction's alignment, predicate, ordering, volatility, tail-call kind and
/// calling convention. Reading it whole also covers what a later LLVM adds there.
inline unsigned subclassData(const llvm::Value& value) {
  struct Access : llvm::Value {
    static auto member() { return &Access::getSubclassDataFromValue; }
  };
  return (value.*Access::member())();
}

/// The table in which a tracker numbers metadata. The tracker must not have been used.
llvm::AbstractSlotTrackerStorage& metadataSlotsOf(llvm::ModuleSlotTracker& tracker);

/// Each pass's name by its class. `opt -print-passes` leaves out a target's own passes, and this is
/// the only list that has them.
const llvm::DenseMap<llvm::StringRef, std::string>&
passNamesOf(llvm::PassInstrumentationCallbacks& callbacks);

} // namespace lanescope::engine::internals
