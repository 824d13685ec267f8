// Prints one piece of a module with LLVM's own printer, in time proportional to the piece, and with
// trace-wide ids in place of LLVM's numbers (see core/trace/Body.h).
//
// LLVM's printer walks the whole module before it prints anything. So a global is made to believe,
// while it prints, that it belongs to an empty module.
#pragma once

#include "core/engine/llvm/BlockTexts.h"
#include "core/engine/llvm/Uses.h"
#include "core/trace/Writer.h"

#include <llvm/IR/ModuleSlotTracker.h>

#include <functional>

namespace lanescope::engine {

using SymbolOf = std::function<trace::SymbolId(const llvm::GlobalValue&)>;

class Printer {
public:
  Printer(const llvm::Module& module, trace::Writer& writer, SymbolOf symbolOf);

  /// The module's name, data layout, triple and inline assembly.
  std::string header();
  /// `blocks` are the fingerprints of its blocks.
  std::string print(llvm::GlobalValue& global, const Uses& uses,
                    llvm::ArrayRef<Fingerprint> blocks);
  std::string print(const llvm::NamedMDNode& list);
  /// What stands right of the `=`.
  std::string print(const llvm::MDNode& node, const Uses& uses);
  trace::Definition define(llvm::StructType& type);

  /// Not valid for the empty set.
  trace::AttributeSetId idOf(llvm::AttributeSet set);
  trace::DefinitionRef refOf(Uses::TypeOrNode target);

  /// To be called when the name of a global or a type has changed.
  void forgetText() { blocks_.forget(); }

private:
  /// As printWith(), with the global in the empty module. `sets` are the attributes that will
  /// print.
  std::string printAlone(llvm::GlobalValue& global, const Uses& uses,
                         llvm::SmallVector<llvm::AttributeSet> sets,
                         llvm::function_ref<void(llvm::raw_ostream&)> print);
  std::string printBlocks(llvm::Function& function, const Uses& uses,
                          llvm::ArrayRef<const llvm::BasicBlock*> blocks);
  std::string printWith(const Uses& uses, llvm::GlobalValue* self,
                        llvm::function_ref<void(llvm::raw_ostream&)> print);
  void respellUnnamedTypes(std::string& text) const;

  const llvm::Module& module_;
  trace::Writer& writer_;
  SymbolOf symbolOf_;
  /// Owned by the context.
  llvm::Module* empty_;
  /// Lives as long as the trace, so its metadata numbers are the trace-wide ids.
  llvm::ModuleSlotTracker slots_;
  llvm::AbstractSlotTrackerStorage* metadataSlots_;
  /// In a module of its own, which the context owns.
  llvm::Function* blank_;
  BlockTexts blocks_;
  llvm::DenseMap<llvm::AttributeSet, trace::AttributeSetId> attributeSets_;
  llvm::DenseMap<const llvm::StructType*, std::uint32_t> types_;
  /// By how LLVM spells a type that has neither name nor number.
  llvm::StringMap<std::uint32_t> unnamedTypes_;
};

} // namespace lanescope::engine
