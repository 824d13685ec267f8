// What a symbol or a metadata node mentions, without repeats.
#pragma once

#include <llvm/ADT/PointerUnion.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace lanescope::engine {

struct Uses {
  using TypeOrNode = llvm::PointerUnion<llvm::StructType*, const llvm::MDNode*>;

  llvm::SmallSetVector<const llvm::GlobalValue*, 8> globals;
  /// Functions that are mentioned other than as the callee of a call that fits them.
  llvm::SmallSetVector<const llvm::Function*, 2> addressed;
  llvm::SmallSetVector<const llvm::Constant*, 2> expressions;
  /// The nodes that print as `!N`, in printing order.
  llvm::SmallSetVector<const llvm::MDNode*, 8> nodes;
  /// Identified struct types, and nodes that may hold some, in the order of llvm::TypeFinder.
  /// That order decides how a module lists its types.
  llvm::SmallSetVector<TypeOrNode, 8> typeOrder;
};

Uses usesOf(const llvm::GlobalValue& global);
Uses usesOf(const llvm::MDNode& node);
Uses usesOf(const llvm::NamedMDNode& list);

} // namespace lanescope::engine
