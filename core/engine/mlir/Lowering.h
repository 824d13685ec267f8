// Goes on past MLIR: translation, linking, LLVM's optimiser and its back end, each as steps.
//
// gpu-module-to-binary does all that with no hooks. So its modules are copied before it runs, the
// same work is done on the copies when the MLIR pipeline has ended, and the assembly is compared
// with what the pass embedded.
#pragma once

#include "core/engine/llvm/Recording.h"
#include "core/engine/mlir/Device.h"
#include "core/engine/mlir/OpWatcher.h"

#include <mlir/IR/OwningOpRef.h>

namespace lanescope::engine {

class Lowering {
public:
  explicit Lowering(Recording& recording) : recording_(recording) {}

  /// Also does the pass's work for each module on which it would fail for want of an SDK.
  void beforeBinaries(mlir::Operation* anchor, llvm::StringRef pass, const OpWatcher& watcher);
  void afterBinaries(mlir::Operation* anchor);
  /// Returns false if lowering was required and failed.
  bool run(mlir::Operation* root, trace::ModuleId module, const OpWatcher& watcher);

private:
  struct Job {
    mlir::OwningOpRef<mlir::Operation*> module;
    /// The same, with each op's id for its line.
    mlir::OwningOpRef<mlir::Operation*> shadow;
    std::string scope;
    /// A null one stands for translation alone.
    llvm::SmallVector<mlir::Attribute> targets;
    BinaryOptions options;
    /// For each target, if the pass made assembly.
    llvm::SmallVector<std::optional<std::string>> embedded;
    /// Until the pass has ended.
    bool waiting = false;
  };

  void add(mlir::Operation* module, llvm::ArrayRef<mlir::Attribute> targets,
           const OpWatcher& watcher);
  void addWhatIsLeft(mlir::Operation* root, const OpWatcher& watcher);
  void serialiseWithoutSdk(mlir::Operation* module, const BinaryOptions& options);
  /// Returns what went wrong, if anything.
  std::string lower(const Job& job, std::size_t target, trace::ModuleId parent);

  Recording& recording_;
  std::vector<Job> jobs_;
};

} // namespace lanescope::engine
