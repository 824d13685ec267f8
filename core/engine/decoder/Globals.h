// The addresses of a module's functions and variables, and so the values of its constants.
#pragma once

#include "core/engine/decoder/Types.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Constants.h>

namespace lanescope::engine {

/// Where one kernel has its shared variables.
using SharedOffsets = llvm::DenseMap<const llvm::GlobalValue*, std::uint32_t>;

class Globals {
public:
  Globals(const llvm::Module& module, simulator::Memory& memory);
  ~Globals();
  Globals(const Globals&) = delete;
  Globals& operator=(const Globals&) = delete;

  /// The first call makes it, in the host's memory if that is given, and gives it its initialiser.
  const simulator::Region& regionOf(const llvm::GlobalVariable& variable, void* host = nullptr);
  simulator::Address addressOf(const llvm::Function& function) const;
  /// Of a scalar, or of a vector's elements side by side.
  llvm::APInt bitsOf(const llvm::Constant& constant, const SharedOffsets& shared = SharedOffsets());
  void reset();
  void forget() { variables_.clear(); }
  /// Unless its size is another, or it is a constant that reads otherwise.
  void adopt(const llvm::GlobalVariable& variable, const simulator::Region& region);

  const TypeLayout types;

private:
  llvm::APInt bitsOf(const llvm::ConstantExpr& expression, const SharedOffsets& shared);
  void write(const llvm::Constant& constant, std::byte* bytes);

  simulator::Memory& memory_;
  llvm::DenseMap<const llvm::Function*, simulator::Address> functions_;
  llvm::MapVector<const llvm::GlobalVariable*, const simulator::Region*> variables_;
};

/// For messages.
std::string nameOf(const llvm::Value& variable, std::string_view otherwise);

} // namespace lanescope::engine
