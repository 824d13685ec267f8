// What the trace says of an MLIR function besides its text.
#pragma once

#include "core/engine/mlir/OpText.h"
#include "core/trace/Writer.h"

#include <mlir/IR/BuiltinAttributes.h>

namespace lanescope::engine {

/// Of an unregistered dialect, an op counts that has a name, a function type and a region.
bool isFunction(mlir::Operation* op);
/// A module of any dialect.
bool isScope(mlir::Operation* op);
/// Empty if it has none.
llvm::StringRef symbolNameOf(mlir::Operation* op);

class OpFacts {
public:
  /// The symbol that a reference in the function names. With `anyway`, also one that is not, or not
  /// yet, a function.
  using Resolve = llvm::function_ref<trace::SymbolId(mlir::SymbolRefAttr reference, bool anyway)>;

  explicit OpFacts(trace::Writer& writer) : writer_(writer) {}

  /// Without its body, scope and dialects.
  trace::Version summarise(mlir::Operation* function);
  /// Also adds the calls, launches and totals to `version`.
  trace::Body describe(mlir::Operation* function, const PrintedOp& printed, bool verified,
                       Resolve resolve, trace::Version& version);
  /// Of the op and all inside it, but for what `apart` picks.
  std::vector<trace::DialectCount> countDialects(mlir::Operation* op,
                                                 llvm::function_ref<bool(mlir::Operation*)> apart);

private:
  trace::AttributeSetId attributesOf(mlir::Operation* op);

  trace::Writer& writer_;
  llvm::DenseMap<mlir::Attribute, trace::AttributeSetId> attributeSets_;
};

} // namespace lanescope::engine
