// The legacy pass manager, which code generation still runs under, has no hooks. But its add() is
// virtual, so a pass that changes nothing and preserves everything is put after each real one. It
// goes into the same nested manager, so functions are compiled in the order that llc gives them.
#pragma once

#include "core/engine/machine/CodeGenSteps.h"

#include <llvm/IR/LegacyPassManager.h>

namespace llvm {
class AsmPrinter;
}

namespace lanescope::engine {

class WatchedPasses : public llvm::legacy::PassManager {
public:
  explicit WatchedPasses(CodeGenSteps& steps) : steps_(steps) {}

  void add(llvm::Pass* pass) override;
  /// As add(), but it is a step even if it is an analysis. It was asked for by name.
  void addNamed(llvm::Pass* pass) { add(pass, true); }

  /// Null if the result is not assembly.
  llvm::AsmPrinter* printer() const { return printer_; }

private:
  class FunctionHook;
  class ModuleHook;

  void add(llvm::Pass* pass, bool named);
  const CodeGenPass& describe(const llvm::PassInfo* info, llvm::StringRef title);
  FunctionHook& addHook(const CodeGenPass* ended, llvm::ArrayRef<llvm::AnalysisID> needs = {});
  /// Makes steps of the passes that the manager runs only because this one needs them.
  void watchRequirements(const llvm::Pass& pass);
  void announce(const CodeGenPass& next);
  void endLoopPasses();

  CodeGenSteps& steps_;
  std::deque<CodeGenPass> passes_;
  /// What was added last, if that is one.
  FunctionHook* last_ = nullptr;
  /// Passes on loops or regions that were added last. A hook between them would change their order.
  std::vector<const CodeGenPass*> onLoops_;
  llvm::PassKind loopKind_ = llvm::PT_Loop;
  llvm::AsmPrinter* printer_ = nullptr;
  /// The pass that writes the result has been added.
  bool closed_ = false;
};

} // namespace lanescope::engine
