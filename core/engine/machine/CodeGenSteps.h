// Makes steps of the back end's passes, under either pass manager, and has the IR or the machine
// code looked at after each.
#pragma once

#include "core/engine/llvm/Timeline.h"
#include "core/engine/machine/FunctionWatcher.h"

#include <llvm/IR/OptBisect.h>

namespace lanescope::engine {

struct CodeGenPass {
  /// As `-stop-after` takes it.
  std::string name;
  std::string title;
  trace::StringId pass;
  trace::StringId passClass;
  /// A verifier or printer is none.
  bool isStep = true;
};

class CodeGenSteps : public llvm::OptPassGate {
public:
  /// Null where the function has no machine code.
  using MachineCodeOf = std::function<llvm::MachineFunction*(const llvm::Function&)>;

  /// The timeline watches the module.
  CodeGenSteps(llvm::Module& module, Timeline& timeline, Recording& recording);

  CodeGenPass describe(llvm::StringRef name, llvm::StringRef title, bool isStep) const;

  /// Adds the step before any pass: the input, or the start of code generation. IR is then stamped,
  /// unless the module comes with machine code.
  void open(bool isInput, MachineCodeOf machineCodeOf, bool hasMachineCode);
  /// `function` is null for a pass on the module.
  void begin(const CodeGenPass& pass, llvm::Function* function);
  /// `together` ran in turns with it, so that what each changed cannot be told apart.
  void end(const CodeGenPass& pass, llvm::Function* function,
           llvm::ArrayRef<const CodeGenPass*> together = {});
  /// Before the function is printed as the result.
  void liftStamps(llvm::Function& function);

  /// The one that the passes are at; null between two.
  llvm::Function* function() const { return at_.function; }
  /// Null before the first.
  const CodeGenPass* running() const { return running_; }
  llvm::MachineFunction* machineCodeOf(const llvm::Function& function) const {
    return machineCodeOf_(function);
  }
  /// Null for one that is still IR.
  FunctionWatcher* watcherOf(trace::SymbolId function);
  ModuleWatcher& moduleWatcher() const { return shared_.module; }

  // LLVM asks before an optional pass, which is how a step is switched off.
  bool isEnabled() const override { return true; }
  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef unit) const override;

private:
  /// Where the passes are.
  struct Place {
    llvm::Function* function = nullptr;
    trace::Unit unit;
    trace::GroupId group;
    FunctionWatcher* watcher = nullptr;
  };

  void moveTo(llvm::Function* function);
  /// Returns whether it changed. `watcher` is set as the function becomes machine code.
  bool checkMachineCode(llvm::Function& function, FunctionWatcher*& watcher, llvm::StringRef pass);
  bool checkModule(llvm::StringRef pass);

  llvm::Module& module_;
  Recording& recording_;
  /// What every step starts as.
  trace::Step blank_;
  FunctionWatcher::Shared shared_;
  MachineCodeOf machineCodeOf_;
  std::unordered_map<trace::SymbolId, FunctionWatcher> watchers_;
  Place at_;
  const CodeGenPass* running_ = nullptr;
  Stopwatch clock_;
  /// The pass that is running, if the user switched it off; and whether it has asked.
  const CodeGenPass* unwanted_ = nullptr;
  mutable bool refused_ = false;
};

} // namespace lanescope::engine
