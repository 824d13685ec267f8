// main() is mlir-opt's, from its archive, so that the dialects, extensions and passes are exactly
// mlir-opt's. The linker's --wrap sends its one call of MlirOptMain to enterEngine().
#pragma once

#include <mlir/IR/DialectRegistry.h>
#include <mlir/Support/LLVM.h>

namespace lanescope::engine::internals {

/// The engine defines it.
mlir::LogicalResult enterEngine(int argc, char** argv, llvm::StringRef toolName,
                                mlir::DialectRegistry& registry) asm("__wrap_" LANESCOPE_DRIVER);

} // namespace lanescope::engine::internals
