// Gives each op of a function an id that lasts. MLIR has no handles that follow a value, but a
// rewrite hands an op's location on to what it makes. So of the new ops that have the location of
// one that is gone, the chief takes its id, and the others are derived from it.
#pragma once

#include "core/engine/mlir/OpText.h"
#include "core/trace/Writer.h"

namespace lanescope::engine {

class OpIds {
public:
  struct Entry {
    /// May have been freed; it is only compared.
    mlir::Operation* op;
    mlir::OperationName name;
    mlir::Location location;
    trace::InstructionId id;
  };
  using Entries = std::vector<Entry>;

  explicit OpIds(trace::Writer& writer) : writer_(writer) {}

  /// The entries for a function that had `before`. Ids taken over are added to `inherited`.
  Entries follow(const Entries& before, const PrintedOp& now,
                 std::vector<trace::InstructionId>& inherited);

private:
  trace::Writer& writer_;
  /// The first op that had each location. It is the source of copies in other functions.
  llvm::DenseMap<mlir::Location, trace::InstructionId> firstAt_;
};

} // namespace lanescope::engine
