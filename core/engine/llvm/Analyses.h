// LLVM's uniformity and cost analyses, run apart from the pipeline: with a target machine and
// dominator trees of their own, so that no pass finds anything cached that it would not have.
#pragma once

#include "core/engine/llvm/Transcript.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Target/TargetMachine.h>

namespace lanescope::engine {

/// Null without a triple that LLVM knows.
using MakeMachine = std::function<std::unique_ptr<llvm::TargetMachine>(const llvm::Module&)>;

/// With uniformity and what that needs. The machine may be null.
llvm::FunctionAnalysisManager analysesFor(const llvm::TargetMachine* machine);

trace::PerCostKind<trace::Cost> costsOf(const llvm::Instruction& inst,
                                        const llvm::TargetTransformInfo& target);

class Analyses {
public:
  Analyses(std::unique_ptr<llvm::TargetMachine> machine, Transcript& transcript)
      : transcript_(transcript), machine_(std::move(machine)) {}

  /// Adds the target to `version`, and verdicts, costs and cycles to `body`. If an analysis
  /// crashes, as it may on IR that a pass broke, they stay unknown and a warning says so.
  void run(llvm::Function& function, trace::Body& body, trace::Version& version);
  /// Runs work that is the recorder's and not the pipeline's, and returns whether it came through.
  bool guard(const std::string& subject, llvm::function_ref<void()> work);
  llvm::TargetMachine* machine() const { return machine_.get(); }

private:
  void analyse(llvm::Function& function, trace::Body& body, trace::Version& version);

  Transcript& transcript_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace lanescope::engine
