// Turns the pass manager's callbacks into steps and groups, and has the module looked at after
// each pass. Pass managers and adaptors are not steps; nor are the verifier and the printer that
// opt appends to every pipeline.
#pragma once

#include "core/engine/Stopwatch.h"
#include "core/engine/llvm/Inlining.h"
#include "core/engine/llvm/Probes.h"
#include "core/engine/llvm/Recording.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Passes/PassBuilder.h>

namespace lanescope::engine {

/// Whether a class of the new pass manager only runs other passes.
bool isManager(llvm::StringRef passClass);

class Timeline {
public:
  Timeline(Recording& recording, MakeMachine makeMachine)
      : writer_(recording.writer), transcript_(recording.transcript), task_(recording.task),
        skips_(recording.skips), makeMachine_(std::move(makeMachine)) {}

  /// `closingSteps` counts the passes that the driver appends to `pipeline`. Unless watch() has
  /// been called, the module that the first pass gets is recorded as the input.
  void attach(llvm::PassBuilder& builder, std::string pipeline = {}, std::size_t closingSteps = 0);
  /// After a run of opt that succeeded. The module is gone by then. Returns its text.
  std::string finish();
  /// Called once the input has been recorded.
  std::function<void(const llvm::Module&)> afterInput;
  /// Called before what may be the driver's last pass, which prints the module.
  std::function<void(const llvm::Module&)> beforeClosing;

  /// Starts on a module whose steps go in `group`.
  void watch(llvm::Module& module, trace::Module described, trace::GroupId group = {});
  /// Goes on in a copy of the module, of which `legacies` tell. The first may be gone.
  void moveTo(llvm::Module& copy, llvm::ArrayRef<Legacy> legacies, const MakeMachine& makeMachine);
  ModuleWatcher& watcher() { return *watcher_; }
  /// A step of the whole module that no pass manager ran.
  trace::Step stepFor(llvm::StringRef pass, llvm::StringRef passClass, float seconds);
  /// Looks at the module and adds the step.
  void record(trace::Step step);
  /// Asks the questions that a replay will have of the module as it is now.
  void probe() { probes_->resolve(lastChanged_); }

private:
  struct PassNames {
    llvm::StringRef name; // Owned by strings_.
    trace::StringId pass;
    trace::StringId passClass;
    bool manager = false;
    /// It deals only with analyses.
    bool inert = false;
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
    Stopwatch clock;
    /// Before a pass on one loop of many. If the pass says that it changed nothing and this agrees,
    /// the rest of the function is not looked at.
    std::optional<Fingerprint> loop;
    std::unique_ptr<Inlining> inlining;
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
  const Task& task_;
  Skips& skips_;
  MakeMachine makeMachine_;
  std::string pipeline_;
  llvm::PassBuilder* builder_ = nullptr;
  std::unique_ptr<ModuleWatcher> watcher_;
  std::unique_ptr<Probes> probes_;
  trace::ModuleId module_;
  trace::GroupId group_;
  llvm::StringMap<PassNames> names_;
  llvm::StringSet<> strings_;
  std::vector<Frame> frames_;
  /// Verifier and printer runs that will prove to be opt's own if nothing follows them.
  std::vector<trace::Step> held_;
  std::size_t closingSteps_ = 0;
  trace::StepIndex lastChanged_{0};
};

} // namespace lanescope::engine
