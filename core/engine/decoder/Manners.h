// What a load, store or atomic promises and orders, for the checks.
#pragma once

#include "core/simulator/Traits.h"

#include <llvm/IR/Instructions.h>

namespace lanescope::engine {

/// The kernel's one parameter that a pointer comes from, also through local variables and calls; or
/// null.
const llvm::Argument* parameterBehind(const llvm::Value& pointer, const llvm::Function& kernel);

class Manners {
public:
  explicit Manners(const llvm::Function& kernel) : kernel_(kernel) {}

  simulator::Manner of(const llvm::Instruction& access);
  /// Of a copy or a fill through that pointer.
  simulator::Manner of(const llvm::Value& pointer, llvm::MaybeAlign alignment);

private:
  simulator::Manner::Content contentOf(const llvm::StoreInst& store);

  const llvm::Function& kernel_;

  llvm::DenseMap<const llvm::Function*, bool> hasTypeTags_;
};

} // namespace lanescope::engine
