// What MLIR says during a run, each message given to its step, its place in the input and its op.
#pragma once

#include "core/engine/llvm/Recording.h"
#include "core/engine/mlir/OpWatcher.h"

#include <mlir/IR/Diagnostics.h>

namespace lanescope::engine {

class Messages {
public:
  explicit Messages(Recording& recording) : recording_(recording) {}

  /// With -verify-diagnostics an error may be what the test expects, which is known only at the
  /// end.
  void setVerifying(bool verifying) { verifying_ = verifying; }
  void listenTo(mlir::MLIRContext& context);
  /// Gives what was said since the last call to the next step.
  void collect(OpWatcher* watcher);
  /// The parser and the checker of expected diagnostics can be heard on standard error alone.
  void readPrinted(bool expected = false);
  void finish(bool succeeded);

private:
  void add(trace::Diagnostic diagnostic);

  Recording& recording_;
  bool verifying_ = false;
  std::vector<std::pair<trace::Diagnostic, mlir::Location>> pending_;
  std::vector<trace::Diagnostic> perhapsExpected_;
  std::set<std::pair<int, std::string>> said_;
};

} // namespace lanescope::engine
