// LLVM's uniformity analysis of the module that runs, so that the run can be held against it.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace lanescope::engine {

class Verdicts {
public:
  /// For functions that name none.
  Verdicts(const llvm::Module& module, const std::string& cpu, const std::string& features);

  /// The instructions that LLVM calls uniform, without those that only compute from others of them
  /// in step, which cannot be the first to differ. None where the target has no divergence.
  llvm::DenseSet<const llvm::Instruction*> claimsIn(llvm::Function& function) const;

private:
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace lanescope::engine
