#include "core/engine/llvm/Transcript.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

class Listener : public DiagnosticHandler {
public:
  explicit Listener(Transcript& transcript) : transcript_(transcript) {}

  bool handleDiagnostics(const DiagnosticInfo& info) override { return transcript_.handle(info); }
  bool isAnalysisRemarkEnabled(StringRef) const override { return true; }
  bool isMissedOptRemarkEnabled(StringRef) const override { return true; }
  bool isPassedOptRemarkEnabled(StringRef) const override { return true; }
  bool isAnyRemarkEnabled() const override { return true; }

private:
  Transcript& transcript_;
};

trace::NoteKind kindOf(const DiagnosticInfoOptimizationBase& remark) {
  if (remark.isPassed())
    return trace::NoteKind::Passed;
  return remark.isMissed() ? trace::NoteKind::Missed : trace::NoteKind::Analysis;
}

/// Subtargets print these straight to standard error, whenever one is first needed.
bool isTargetWarning(StringRef line) {
  return line.contains("' is not a recognized ") && line.contains(" for this target");
}

} // namespace

Transcript::Transcript(trace::Writer& writer)
    : writer_(writer), output_(STDOUT_FILENO), errors_(STDERR_FILENO), outputSeen_(outs().tell()),
      errorsSeen_(errs().tell()) {}

void Transcript::listenTo(LLVMContext& context) {
  context.setDiagnosticHandler(std::make_unique<Listener>(*this));
}

void Transcript::collect(trace::StepIndex step) {
  // The streams count their bytes, which spares a system call on each of a million silent steps.
  if (outputSeen_ != outs().tell())
    writer_.add(trace::Note{.step = step, .text = takeOutput()});
  collectErrors(step);
}

void Transcript::collectErrors(trace::StepIndex step, bool thorough) {
  std::string printed;
  if (errorsSeen_ != errs().tell() || thorough) {
    const std::string errors = takeErrors();
    for (StringRef rest = errors, line; !rest.empty();) {
      std::tie(line, rest) = rest.split('\n');
      if (isTargetWarning(line) || (step.value == 0 && !line.empty()))
        warn(line.str());
      else if (step.value > 0)
        printed.append(line).push_back('\n');
    }
  }
  if (!printed.empty())
    writer_.add(trace::Note{.step = step, .text = std::move(printed)});
}

std::string Transcript::takeOutput() {
  outputSeen_ = outs().tell();
  outs().flush();
  return output_.take();
}

std::string Transcript::takeErrors() {
  errorsSeen_ = errs().tell();
  return errors_.take();
}

void Transcript::warn(std::string text) {
  if (warnings_.insert(text).second)
    writer_.add(trace::Diagnostic{
        .severity = trace::Severity::Warning, .text = std::move(text), .step = writer_.nextStep()});
}

bool Transcript::handle(const DiagnosticInfo& info) {
  const auto* remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
  if (remark && info.getSeverity() == DS_Remark) {
    if (!observing_ && (!remark->isVerbose() || remark->getHotness()))
      writer_.add(
          trace::Note{.step = writer_.nextStep(),
                      .kind = kindOf(*remark),
                      .name = remark->getRemarkName().str(),
                      .function = remark->getFunction().getName().str(),
                      .location = remark->isLocationAvailable() ? remark->getLocationStr() : "",
                      .text = remark->getMsg()});
    return true;
  }
  if (info.getSeverity() == DS_Error && !observing_)
    return false;
  std::string text;
  raw_string_ostream stream(text);
  DiagnosticPrinterRawOStream printer(stream);
  info.print(printer);
  warn(StringRef(text).rtrim().str());
  return true;
}

} // namespace lanescope::engine
