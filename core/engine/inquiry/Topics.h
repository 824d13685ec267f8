// The accounts that an inquiry can give, each from a file of its own.
#pragma once

#include "core/engine/inquiry/Teller.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace lanescope::engine {

protocol::Account accountOfCost(Lab& lab, const llvm::Instruction& inst);
/// `branch` is the one that was asked about.
protocol::Account accountOfUnrolling(Lab& lab, llvm::Loop& loop, const llvm::Instruction& branch);
protocol::Account accountOfVectorising(Lab& lab, llvm::Loop& loop, const llvm::Instruction& branch);
protocol::Account accountOfInlining(Lab& lab, llvm::CallBase& call);
protocol::Account accountOfPromotion(Lab& lab, const llvm::AllocaInst& variable);
/// Nothing unless the value is a flat pointer through which memory is reached, or such an access.
std::optional<protocol::Account> accountOfAddressSpace(Lab& lab, const llvm::Value& value);

/// Gives the copy of a loop these hints, in place of all that start with `prefix`. A hint with no
/// value has 0.
void setHints(Trial& trial, const llvm::Loop& loop, llvm::StringRef prefix,
              llvm::ArrayRef<std::pair<llvm::StringRef, unsigned>> hints);

} // namespace lanescope::engine
