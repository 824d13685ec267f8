// Turns the pass manager's callbacks into steps and groups, and has the module looked at after
// each pass. Pass managers and adaptors are not steps; nor are the verifier and the printer that
// opt appends to every pipeline.
#pragma once

#include "core/engine/llvm/ModuleWatcher.h"

#include <llvm/IR/PassInstrumentation.h>

#include <chrono>

namespace lanescope::engine {

class Timeline {
public:
  Timeline(trace::Writer& writer, Transcript& transcript, std::string inputName)
      : writer_(writer), transcript_(transcript), inputName_(std::move(inputName)) {}

  void attach(llvm::PassInstrumentationCallbacks& callbacks);
  /// After a run that succeeded. The module is gone by then.
  void finish();

private:
  struct PassNames {
    trace::StringId pass;
    trace::StringId passClass;
    bool manager = false;
    /// Of a class that opt appends.
    bool closing = false;
  };
  /// A pass that has started and not ended.
  struct Frame {
    PassNames names;
    trace::Unit unit;
    llvm::SmallVector<trace::SymbolId, 1> functions;
    trace::GroupId group;
    trace::StepIndex firstStep;
    std::chrono::steady_clock::time_point start;
  };

  void recordInput(llvm::Module& module);
  void begin(llvm::StringRef passClass, const llvm::Any& unit);
  /// `unit` is null if the pass deleted it.
  void end(const llvm::Any* unit, const llvm::PreservedAnalyses& preserved);
  void endManager(const Frame& frame);
  void addHeldSteps();
  PassNames namesOf(llvm::StringRef passClass);
  void describe(const llvm::Any& unit, Frame& frame);
  trace::GroupId currentGroup();

  trace::Writer& writer_;
  Transcript& transcript_;
  std::string inputName_;
  llvm::PassInstrumentationCallbacks* callbacks_ = nullptr;
  std::unique_ptr<ModuleWatcher> watcher_;
  trace::ModuleId module_;
  llvm::StringMap<PassNames> names_;
  std::vector<Frame> frames_;
  /// Verifier and printer runs that will prove to be opt's own if nothing follows them.
  std::vector<trace::Step> held_;
  std::size_t closingSteps_ = 0;
  trace::StepIndex lastChanged_{0};
};

} // namespace lanescope::engine
