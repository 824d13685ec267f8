#include "core/engine/llvm/Transcript.h"

#include "core/engine/llvm/Stamps.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

/// These have something to say of every function or block, and take long over it.
bool isHeard(StringRef pass) {
  return pass != "size-info" && pass != "asm-printer" && pass != "stack-frame-layout";
}

class Listener : public DiagnosticHandler {
public:
  explicit Listener(Hear hear) : hear_(std::move(hear)) {}

  bool handleDiagnostics(const DiagnosticInfo& info) override { return hear_(info); }
  bool isAnalysisRemarkEnabled(StringRef pass) const override { return isHeard(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return isHeard(pass); }
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return isHeard(pass); }
  bool isAnyRemarkEnabled() const override { return true; }

private:
  Hear hear_;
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

std::unique_ptr<DiagnosticHandler> makeListener(Hear hear) {
  return std::make_unique<Listener>(std::move(hear));
}

Transcript::Transcript(trace::Writer& writer)
    : writer_(writer), output_(STDOUT_FILENO), errors_(STDERR_FILENO), outputSeen_(outs().tell()),
      errorsSeen_(errs().tell()) {}

void Transcript::listenTo(LLVMContext& context) {
  context.setDiagnosticHandler(makeListener(std::bind_front(&Transcript::handle, this)));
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

void Transcript::warn(const std::string& text) {
  if (warnings_.insert(text).second)
    writer_.add(trace::Diagnostic{.severity = trace::Severity::Warning,
                                  .text = text,
                                  .step = writer_.nextStep(),
                                  .topic = trace::topicOfLlvmMessage(text)});
}

bool Transcript::handle(const DiagnosticInfo& info) {
  if (overhear && !observing_ && overhear(info))
    return true;
  const auto* remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
  if (remark && info.getSeverity() == DS_Remark) {
    const std::string location = remark->isLocationAvailable() ? remark->getLocationStr() : "";
    const trace::InstructionId stamped = stampIn(location);
    if (!observing_ && isHeard(remark->getPassName()) &&
        (!remark->isVerbose() || remark->getHotness()))
      writer_.add(
          trace::Note{.step = writer_.nextStep(),
                      .kind = kindOf(*remark),
                      .name = remark->getRemarkName().str(),
                      .function = remark->getFunction().getName().str(),
                      .location = withoutStamps(location),
                      .text = withoutStamps(remark->getMsg()),
                      .instruction = stamped.valid() || !subjectOf ? stamped : subjectOf(*remark)});
    return true;
  }
  if (info.getSeverity() == DS_Error && !observing_)
    return false;
  warn(withoutStamps(messageOf(info)));
  return true;
}

std::string messageOf(const DiagnosticInfo& info) {
  std::string text;
  raw_string_ostream stream(text);
  DiagnosticPrinterRawOStream printer(stream);
  info.print(printer);
  return StringRef(text).rtrim().str();
}

} // namespace lanescope::engine
