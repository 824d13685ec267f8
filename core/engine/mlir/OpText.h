// Prints ops with MLIR's own printer.
#pragma once

#include <mlir/IR/Operation.h>

namespace lanescope::engine {

/// An op by itself, with aliases written out, so that its text depends on nothing around it.
struct PrintedOp {
  struct Start {
    mlir::Operation* op = nullptr;
    std::size_t offset = 0;
    std::uint32_t line = 0;
  };

  /// Unless `verified`, an op that does not verify prints in generic form.
  PrintedOp(mlir::Operation* op, bool verified);

  std::string text;
  /// Of the ops inside, as they print. A terminator that the syntax implies is not among them.
  std::vector<Start> starts;
  /// The names of the first region's arguments.
  std::vector<std::string> arguments;
};

/// While this lives, a one-line op stands in the place of each of the given ones. A module then
/// prints at the cost of its own lines, and not of its functions'.
class StandIns {
public:
  explicit StandIns(llvm::ArrayRef<mlir::Operation*> ops);
  StandIns(const StandIns&) = delete;
  StandIns& operator=(const StandIns&) = delete;
  ~StandIns();

  /// The op that this one stands for, or else itself.
  mlir::Operation* original(mlir::Operation* op) const { return originals_.lookup_or(op, op); }

private:
  llvm::DenseMap<mlir::Operation*, mlir::Operation*> originals_;
};

/// As mlir-opt would print it at the end of its run.
std::string printModule(mlir::Operation* root, bool verified);

/// Equal for as long as nothing in the op changes. `standIn` may give a number to take the place of
/// an op inside.
llvm::hash_code
fingerprint(mlir::Operation* op,
            llvm::function_ref<std::optional<std::uint32_t>(mlir::Operation*)> standIn = {});

} // namespace lanescope::engine
