// Everything that LLVM says during a run (remarks, warnings, and what printer passes write), each
// given to its step. Errors are left to LLVM, which prints them and exits as opt would.
#pragma once

#include "core/engine/Capture.h"
#include "core/trace/Writer.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

namespace lanescope::engine {

std::string messageOf(const llvm::DiagnosticInfo& info);

/// Says whether it has dealt with the diagnostic.
using Hear = std::function<bool(const llvm::DiagnosticInfo&)>;
/// For a context in which passes are to make remarks.
std::unique_ptr<llvm::DiagnosticHandler> makeListener(Hear hear);

class Transcript {
public:
  explicit Transcript(trace::Writer& writer);

  void listenTo(llvm::LLVMContext& context);
  /// Gives what was printed since the last call to `step`.
  void collect(trace::StepIndex step);
  /// As collect(), but leaves standard output alone, since opt may have put its result there.
  /// `thorough` also finds what was written past LLVM's streams, as its timing reports are.
  void collectErrors(trace::StepIndex step, bool thorough = false);
  std::string takeOutput();
  std::string takeErrors();
  /// Hands what is left to the real standard error. Safe in a signal handler.
  void release() { errors_.release(); }
  /// The answer to a flag that runs nothing, such as -version, goes there too.
  void redirectOutputToErrors() { llvm::errs() << takeOutput(); }

  /// A warning that has been given before is dropped.
  void warn(const std::string& text);
  /// While set, LLVM is working for the recorder and not for a pass, so that an error must not end
  /// a run that opt would finish.
  void setObserving(bool observing) { observing_ = observing; }
  /// While set, it hears each of a pass's diagnostics first, and says if it has dealt with it.
  Hear overhear;
  /// While set, it says which instruction each remark that bears no stamp is about.
  std::function<trace::InstructionId(const llvm::DiagnosticInfoOptimizationBase&)> subjectOf;

  /// Whether the diagnostic is dealt with.
  bool handle(const llvm::DiagnosticInfo& info);

private:
  trace::Writer& writer_;
  Capture output_;
  Capture errors_;
  std::uint64_t outputSeen_ = 0;
  std::uint64_t errorsSeen_ = 0;
  std::set<std::string> warnings_;
  bool observing_ = false;
};

} // namespace lanescope::engine
