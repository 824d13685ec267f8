// How LLVM's types and address spaces lie in the simulator's registers and memory.
#pragma once

#include "core/simulator/Builder.h"
#include "core/simulator/Memory.h"

#include <llvm/IR/Module.h>

namespace lanescope::engine {

using Types = std::vector<launch::Type>;

class TypeLayout {
public:
  explicit TypeLayout(const llvm::Module& module);

  /// A register for each number in it. An integer of more than 64 bits has several, lowest first.
  Types registersOf(llvm::Type* type) const;
  /// Those of an integer of any width.
  static Types limbsOf(unsigned bits);
  /// Which of an aggregate's registers are the member's: the first, and how many.
  std::pair<std::size_t, std::size_t> memberOf(llvm::Type* type,
                                               llvm::ArrayRef<unsigned> indices) const;

  /// `read` is given each part's offset in memory, and its type.
  simulator::Values
  gather(llvm::Type* type, std::uint64_t offset,
         const std::function<simulator::Value(std::uint64_t, launch::Type)>& read) const;
  void scatter(llvm::Type* type, std::uint64_t offset, std::span<const simulator::Value> values,
               const std::function<void(std::uint64_t, simulator::Value)>& write) const;

  /// 0 where a pointer is a generic address as it stands.
  simulator::Address windowOf(unsigned space) const;
  /// AMDGPU's pointer of a buffer resource and an offset.
  bool isFat(llvm::Type* pointer) const;
  /// What a generic null pointer becomes in that space.
  std::uint64_t nullOf(unsigned space) const;

  const llvm::DataLayout& data;

private:
  /// Calls `visit` for each scalar or vector in it.
  void forEachLeaf(llvm::Type* type, std::uint64_t offset,
                   const std::function<void(llvm::Type*, std::uint64_t)>& visit) const;
  /// Registers whose bytes, in a row, are those of the scalar or vector.
  Types storedAs(llvm::Type* leaf) const;

  bool isAmdgpu_;
};

bool isShared(const llvm::GlobalValue& global);

/// As the IR spells it.
template <typename T>
std::string spelt(const T& thing) {
  std::string text;
  llvm::raw_string_ostream(text) << thing;
  return llvm::StringRef(text).trim().str();
}

} // namespace lanescope::engine
