// MLIR's serialisers for the NVVM and ROCDL targets, taken apart so that each stage can be watched,
// and made to go on where the vendor's SDK is missing.
#pragma once

#include <mlir/Dialect/GPU/IR/CompilationInterfaces.h>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace lanescope::engine {

/// The options of gpu-module-to-binary.
struct BinaryOptions {
  BinaryOptions() = default;
  /// From the pass as a pipeline spells it.
  BinaryOptions(llvm::StringRef spelling, mlir::MLIRContext* context);

  mlir::gpu::TargetOptions as(mlir::gpu::CompilationTarget format) const;

  /// Unset if the pass will refuse it.
  std::optional<mlir::gpu::CompilationTarget> format;
  std::string toolkit;
  std::string toolFlags;
  std::string section;
  llvm::SmallVector<mlir::Attribute> libraries;
};

/// One module on its way to one target.
class Device {
public:
  /// Null for a target that is neither NVVM nor ROCDL.
  static std::unique_ptr<Device> make(mlir::Operation* module, mlir::Attribute target,
                                      const BinaryOptions& options);
  virtual ~Device() = default;

  virtual llvm::StringRef cpu() const = 0;
  virtual unsigned level() const = 0;
  virtual std::vector<std::string> llcFlags() const = 0;
  /// Null if LLVM lacks the target.
  virtual std::unique_ptr<llvm::TargetMachine> makeMachine() const = 0;
  /// Null on failure, of which MLIR tells.
  virtual std::unique_ptr<llvm::Module> translate(llvm::LLVMContext& context) = 0;
  /// Without the vendor's libraries if they are missing.
  virtual bool link(llvm::Module& module) = 0;
  /// Says which functions stay unresolved because those libraries are missing; or nothing.
  virtual std::string missingLibraries(const llvm::Module& module) const = 0;
  virtual bool hasLibraries() const = 0;
  /// The program that a binary of that format needs and that is not to be found; or nothing.
  virtual std::string missingTool(mlir::gpu::CompilationTarget format) const = 0;
  /// What the assembly is called.
  virtual llvm::StringRef language() const = 0;
  /// The object, as bitcode or assembly.
  virtual std::optional<llvm::SmallVector<char, 0>>
  serialise(mlir::gpu::CompilationTarget format) = 0;
};

/// A target for a module that has none. The triple, if it is empty, is told from the dialects in
/// the module. Null if that leaves neither NVVM nor ROCDL.
mlir::Attribute guessTarget(mlir::Operation* module, llvm::StringRef triple, llvm::StringRef cpu,
                            llvm::StringRef features);

/// MLIR reports an error if the environment names a CUDA folder that has no libdevice.
void forgetAbsentToolkit();

} // namespace lanescope::engine
