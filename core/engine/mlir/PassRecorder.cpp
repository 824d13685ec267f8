#include "core/engine/mlir/PassRecorder.h"

#include "core/engine/Stopwatch.h"
#include "core/engine/mlir/Lowering.h"

#include <mlir/IR/Verifier.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassInstrumentation.h>
#include <mlir/Pass/PassManager.h>

namespace lanescope::engine {
namespace {

using namespace mlir;

/// An empty pipeline would never show its instrumentation the module.
struct Nothing : PassWrapper<Nothing, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Nothing)
  void runOnOperation() override {}
};

bool isStep(const Pass& pass) {
  return pass.getTypeID() != TypeID::get<Nothing>() &&
         !pass.getName().ends_with("OpToOpPassAdaptor");
}

StringRef nameOf(const Pass& pass) {
  return pass.getArgument().empty() ? pass.getName() : pass.getArgument();
}

bool verifiesQuietly(Operation* op) {
  const ScopedDiagnosticHandler quiet(op->getContext(), [](Diagnostic&) {});
  return succeeded(verify(op));
}

class PassRecorder : public PassInstrumentation {
public:
  PassRecorder(PassManager& passes, MlirRun& run)
      : passes_(passes), run_(run), writer_(run.recording.writer), lowering_(run.recording) {
    if (!run.recording.skips.empty())
      passes.getContext()->registerActionHandler(
          [this](function_ref<void()> work, const tracing::Action& action) {
            if (action.getTag() != PassExecutionAction::tag || !frames_.back().step.skipped)
              work();
          });
  }

  void runBeforePipeline(std::optional<OperationName>, const PipelineParentInfo&) override {
    groups_.emplace_back();
  }
  void runAfterPipeline(std::optional<OperationName>, const PipelineParentInfo&) override {
    groups_.pop_back();
  }

  void runBeforePass(Pass* pass, Operation* op) override {
    if (!watcher_)
      recordInput(op);
    if (!isStep(*pass))
      return enterGroup(op);
    Frame frame{.includesOuter = !frames_.empty() && watcher_->check(op, verifiesQuietly(op))};
    if (frame.includesOuter)
      writer_.add(trace::Note{.step = writer_.nextStep(),
                              .kind = trace::NoteKind::Analysis,
                              .name = "Nested",
                              .text = "This step includes what " + frames_.back().name +
                                      ", which runs it, had done here so far."});
    enterGroup(op);
    frame.name = nameOf(*pass);
    frame.step = {.pass = writer_.intern(frame.name),
                  .passClass = writer_.intern(pass->getName()),
                  .unit = unitOf(op),
                  .parent = groups_.empty() ? trace::GroupId() : groups_.back(),
                  .module = module_,
                  .language = trace::Language::Mlir,
                  .skipped = run_.recording.skips.takes(frame.name, unitName(op))};
    writer_.setRunning({frame.step.pass, frame.step.unit.name});
    frames_.push_back(std::move(frame));
    if (frames_.back().name == "gpu-module-to-binary" && !frames_.back().step.skipped) {
      std::string options;
      llvm::raw_string_ostream stream(options);
      pass->printAsTextualPipeline(stream);
      lowering_.beforeBinaries(op, options, *watcher_);
    }
    frames_.back().clock = {};
  }

  void runAfterPass(Pass* pass, Operation* op) override {
    if (isStep(*pass))
      end(op, false);
    if (op == root_ && pass == &*std::prev(passes_.end()) && !lowering_.run(op, module_, *watcher_))
      run_.loweringFailed = true;
  }

  void runAfterPassFailed(Pass* pass, Operation* op) override {
    if (isStep(*pass))
      end(op, true);
  }

private:
  /// A pass that has started and not ended.
  struct Frame {
    trace::Step step;
    std::string name;
    bool includesOuter = false;
    Stopwatch clock;
  };

  std::string unitName(Operation* op) const {
    if (op == root_ && !isFunction(op))
      return "module";
    return (symbolNameOf(op).empty() ? op->getName().getStringRef() : symbolNameOf(op)).str();
  }

  trace::Unit unitOf(Operation* op) {
    using enum trace::UnitKind;
    return {isFunction(op) ? Function
            : op == root_  ? Module
                           : Op,
            writer_.intern(unitName(op)), watcher_->symbolOf(op)};
  }

  /// A pipeline's callback is not told its op, so its group is made at its first pass.
  void enterGroup(Operation* op) {
    if (!groups_.empty() && !groups_.back().valid())
      groups_.back() = writer_.add(
          trace::Group{unitOf(op), groups_.size() > 1 ? groups_.end()[-2] : trace::GroupId()});
  }

  int chunkOf(Operation* root) const {
    if (run_.recording.task.chunk > 0)
      return run_.recording.task.chunk;
    // A module that the parser supplied lies where its chunk starts.
    auto place = root->getLoc()->findInstanceOf<FileLineColLoc>();
    const int line = place ? std::max(static_cast<int>(place.getLine()), 1) : 1;
    return static_cast<int>(std::ranges::upper_bound(run_.chunks, line, {}, &trace::Chunk::line) -
                            run_.chunks.begin());
  }

  void recordInput(Operation* root) {
    root_ = root;
    module_ =
        writer_.add(trace::Module{.name = run_.recording.task.inputName, .chunk = chunkOf(root)});
    watcher_ = std::make_unique<OpWatcher>(root, module_, writer_);
    watcher_->check(root, run_.verifies || verifiesQuietly(root));
    keepText(false);
    writer_.add(trace::Step{.pass = writer_.intern("input"),
                            .passClass = writer_.intern(""),
                            .unit = {.name = writer_.intern("module")},
                            .module = module_,
                            .language = trace::Language::Mlir});
  }

  void keepText(bool verified) {
    trace::Checkpoint checkpoint{writer_.nextStep()};
    if (watcher_->operationCount() <= run_.checkpointBudget) {
      run_.checkpointBudget -= watcher_->operationCount();
      checkpoint.text = writer_.attach(printModule(root_, verified));
    }
    writer_.add(checkpoint);
  }

  void end(Operation* op, bool failed) {
    Frame frame = std::move(frames_.back());
    frames_.pop_back();
    frame.step.seconds = frame.clock.seconds();
    frame.step.failed = failed;
    const bool verified = run_.verifies && !failed;
    frame.step.changed =
        watcher_->check(op, verified || verifiesQuietly(op)) || frame.includesOuter;
    if (frame.step.changed)
      keepText(verified && frames_.empty());
    if (frame.name == "gpu-module-to-binary")
      lowering_.afterBinaries(op);
    run_.messages.collect(watcher_.get());
    run_.recording.transcript.collect(writer_.nextStep());
    writer_.add(frame.step);
    if (!frames_.empty())
      writer_.setRunning({frames_.back().step.pass, frames_.back().step.unit.name});
  }

  PassManager& passes_;
  MlirRun& run_;
  trace::Writer& writer_;
  Lowering lowering_;
  Operation* root_ = nullptr;
  trace::ModuleId module_;
  std::unique_ptr<OpWatcher> watcher_;
  std::vector<Frame> frames_;
  std::vector<trace::GroupId> groups_;
};

} // namespace

void attachRecorder(PassManager& passes, MlirRun& run) {
  if (passes.empty())
    passes.addPass(std::make_unique<Nothing>());
  passes.addInstrumentation(std::make_unique<PassRecorder>(passes, run));
}

} // namespace lanescope::engine
