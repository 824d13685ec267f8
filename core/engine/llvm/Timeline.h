// Turns the pass manager's callbacks into steps and groups, and has the module looked at after
// each pass. Pass managers and adaptors are not steps; nor are the verifier and the printer that
// opt appends to every pipeline.
#pragma once

#include "core/engine/llvm/OptRun.h"
#include "core/engine/llvm/Probes.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Passes/PassBuilder.h>

#include <chrono>

namespace lanescope::engine {

class Timeline {
public:
  Timeline(trace::Writer& writer, Transcript& transcript, const OptRequest& request)
      : writer_(writer), transcript_(transcript), inputName_(request.inputName),
        skips_(request.skips) {}

  void attach(llvm::PassBuilder& builder);
  /// After a run that succeeded. The module is gone by then.
  void finish();

private:
  struct PassNames {
    llvm::StringRef name; // Owned by strings_.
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
    std::string unitName;
    llvm::SmallVector<trace::SymbolId, 1> functions;
    trace::GroupId group;
    trace::StepIndex firstStep;
    std::chrono::steady_clock::time_point start;
  };

  void recordInput(llvm::Module& module);
  Frame frameFor(llvm::StringRef passClass, const llvm::Any& unit);
  /// Records the step as skipped if the user switched it off.
  bool shouldRun(llvm::StringRef passClass, const llvm::Any& unit);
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
  std::vector<Skip> skips_;
  llvm::PassBuilder* builder_ = nullptr;
  std::unique_ptr<ModuleWatcher> watcher_;
  std::unique_ptr<Probes> probes_;
  trace::ModuleId module_;
  llvm::StringMap<PassNames> names_;
  llvm::StringSet<> strings_;
  std::vector<Frame> frames_;
  /// Verifier and printer runs that will prove to be opt's own if nothing follows them.
  std::vector<trace::Step> held_;
  std::size_t closingSteps_ = 0;
  trace::StepIndex lastChanged_{0};
};

} // namespace lanescope::engine
