#include "core/engine/mlir/Messages.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace lanescope::engine {
namespace {

using namespace mlir;

trace::Place placeOf(Location location, StringRef file) {
  auto found = location->findInstanceOf<FileLineColLoc>();
  if (!found || found.getFilename() != file)
    return {};
  return {static_cast<int>(found.getLine()), static_cast<int>(found.getColumn())};
}

std::string textOf(const Diagnostic& diagnostic) {
  std::string text = StringRef(diagnostic.str()).rtrim().str();
  for (const Diagnostic& note : diagnostic.getNotes())
    if (const std::string said = note.str(); !said.starts_with("see current operation"))
      text += "\nnote: " + said;
  return text;
}

} // namespace

void Messages::listenTo(MLIRContext& context) {
  context.getDiagEngine().registerHandler([this](Diagnostic& diagnostic) {
    const trace::Place place = placeOf(diagnostic.getLocation(), recording_.task.inputName);
    const trace::StepIndex step = recording_.writer.nextStep();
    if (const DiagnosticSeverity severity = diagnostic.getSeverity();
        severity == DiagnosticSeverity::Remark || severity == DiagnosticSeverity::Note)
      recording_.writer.add(trace::Note{.step = step,
                                        .kind = trace::NoteKind::Analysis,
                                        .name = "Remark",
                                        .location = place.line == 0
                                                        ? ""
                                                        : recording_.task.inputName + ':' +
                                                              std::to_string(place.line) + ':' +
                                                              std::to_string(place.column),
                                        .text = textOf(diagnostic)});
    else
      pending_.emplace_back(trace::Diagnostic{severity == DiagnosticSeverity::Error
                                                  ? trace::Severity::Error
                                                  : trace::Severity::Warning,
                                              textOf(diagnostic), place, step},
                            diagnostic.getLocation());
    return failure(verifying_); // A failure hands it on to the checker.
  });
}

void Messages::add(trace::Diagnostic diagnostic) {
  if (said_.emplace(diagnostic.place.line, diagnostic.text).second)
    recording_.writer.add(std::move(diagnostic));
}

void Messages::collect(OpWatcher* watcher) {
  for (auto& [diagnostic, location] : std::exchange(pending_, {})) {
    if (watcher)
      watcher->locate(location, diagnostic);
    if (verifying_ && diagnostic.severity == trace::Severity::Error)
      perhapsExpected_.push_back(std::move(diagnostic));
    else
      add(std::move(diagnostic));
  }
}

void Messages::readPrinted(bool expected) {
  static const llvm::Regex opening("^:([0-9]+):([0-9]+): (error|warning): (.*[^ ])");
  std::vector<trace::Diagnostic> read;
  std::string others;
  const std::string printed = recording_.transcript.takeErrors();
  for (const StringRef line : llvm::split(StringRef(printed).rtrim(), '\n')) {
    SmallVector<StringRef> parts;
    if (StringRef rest = line;
        rest.consume_front(recording_.task.inputName) && opening.match(rest, &parts))
      read.push_back({parts[3] == "error" ? trace::Severity::Error : trace::Severity::Warning,
                      parts[4].str(),
                      {std::stoi(parts[1].str()), std::stoi(parts[2].str())}});
    else if (!read.empty())
      read.back().text += '\n' + line.str();
    else if (!line.empty())
      others += line.str() + '\n';
  }
  llvm::errs() << others;
  for (trace::Diagnostic& diagnostic : read)
    if (!expected)
      add(std::move(diagnostic));
    // The driver reads the expectations even when it does not verify, and then finds none met.
    else if (!StringRef(diagnostic.text).split('\n').first.ends_with("\" was not produced"))
      perhapsExpected_.push_back(std::move(diagnostic));
}

void Messages::finish(bool succeeded) {
  collect(nullptr);
  readPrinted();
  for (trace::Diagnostic& diagnostic : perhapsExpected_) {
    diagnostic.severity = trace::Severity::Warning;
    diagnostic.text.insert(0, succeeded ? "error, as the test expects: " : "error: ");
    add(std::move(diagnostic));
  }
}

} // namespace lanescope::engine
