#include "core/engine/llvm/internals/Members.h"

#include <llvm/IR/Metadata.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

namespace lanescope::engine::internals {
namespace {

using namespace llvm;

// An explicit instantiation is allowed to name a private member.
using PassNameTable = DenseMap<StringRef, std::string>;
const PassNameTable& passNameTable(const PassInstrumentationCallbacks& callbacks);
template <PassNameTable PassInstrumentationCallbacks::* Member>
struct PassNameAccess {
  friend const PassNameTable& passNameTable(const PassInstrumentationCallbacks& callbacks) {
    return callbacks.*Member;
  }
};
template struct PassNameAccess<&PassInstrumentationCallbacks::ClassToPassName>;

} // namespace

AbstractSlotTrackerStorage& metadataSlotsOf(ModuleSlotTracker& tracker) {
  // The hook is the one way to reach the table, and the first lookup calls it.
  const auto found = std::make_shared<AbstractSlotTrackerStorage*>();
  tracker.setProcessHook(
      [found](AbstractSlotTrackerStorage* storage, const Module*, bool) { *found = storage; });
  MDTuple::get(tracker.getModule()->getContext(), {})->printAsOperand(nulls(), tracker);
  if (!*found)
    throw std::logic_error("this LLVM's slot tracker does not call its hook at the first lookup");
  return **found;
}

const PassNameTable& passNamesOf(PassInstrumentationCallbacks& callbacks) {
  callbacks.getPassNameForClassName(""); // Fills the table.
  return passNameTable(callbacks);
}

} // namespace lanescope::engine::internals
