// Makes a Program of a kernel and of all that it can call.
#pragma once

#include "core/engine/decoder/DeviceModule.h"
#include "core/engine/decoder/Globals.h"
#include "core/engine/decoder/Manners.h"
#include "core/engine/decoder/Verdicts.h"

namespace lanescope::engine {

/// `kernel` may be null.
Gpu gpuOf(const llvm::Module& module, const llvm::Function* kernel,
          const DeviceModule::Options& options);

class KernelDecoder {
public:
  /// `verdicts` is null unless it is to be checked.
  KernelDecoder(llvm::Function& kernel, const DeviceModule::Options& options, Globals& globals,
                const Verdicts* verdicts, simulator::Program& program);

  void decode();

  // The rest is for the decoder of each function.

  /// Its place among the program's functions. Nothing for one whose calls are lowered by its name.
  std::optional<std::size_t> indexOf(const llvm::Function& callee) const;
  /// Makes the ops from now on those of the instruction or argument.
  void stand(const llvm::Value& value, std::uint32_t position);
  /// Where the kernel finds the argument in the launch's segment.
  std::uint32_t offsetOf(const llvm::Argument& argument) const;

  Globals& globals;
  const TypeLayout& types;
  builtins::Surroundings surroundings;
  const Verdicts* verdicts;
  Manners manners;
  SharedOffsets shared;
  simulator::Builder builder;

private:
  struct Sites;

  void findFunctions();
  void layOutParameters();
  void layOutShared(llvm::ArrayRef<const llvm::GlobalVariable*> variables);
  void readBounds();

  simulator::Program& program_;
  /// The kernel first. It is there a second time if it is called.
  std::vector<llvm::Function*> functions_;
  llvm::DenseMap<const llvm::Function*, std::size_t> indices_;
  std::shared_ptr<Sites> sites_;
  /// The function that is being decoded.
  std::uint32_t present_ = 0;
};

} // namespace lanescope::engine
