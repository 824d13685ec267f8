#include "core/runner/Failure.h"

#include "core/input/Nesting.h"

#include <QRegularExpression>
#include <algorithm>
#include <cstring>
#include <utility>

namespace lanescope::runner {
namespace {

using namespace trace;

/// "pass on unit", or nothing between passes.
QString activity(const Trace& trace) {
  const auto& running = trace.running();
  if (!running)
    return {};
  return QString::fromStdString(trace.string(running->pass) + " on " + trace.string(running->unit));
}

} // namespace

std::vector<Diagnostic> explainFailure(const Trace& trace, const std::string& said, bool confined) {
  static const QRegularExpression prefix(
      R"(^(?:(?:mlir-)?opt: )?(?:(?:<stdin>|-):(?:(\d+):(\d+):)? )?(?:error: |LLVM ERROR: )?)");
  static const QRegularExpression warning(
      R"(^(?:opt: )?(?:warning|WARNING): |^(?='.*' is not a recognized ))");

  std::vector<Diagnostic> diagnostics;
  Diagnostic error{.step = trace.lastStep()};
  QStringList lines;
  bool afterPlea = false;
  bool led = false;
  for (QString line : QString::fromStdString(said).split('\n', Qt::SkipEmptyParts)) {
    // What follows is a backtrace, of no use for an error that LLVM meant.
    afterPlea = (afterPlea || line.startsWith("PLEASE submit a bug report")) &&
                !line.startsWith("command: ");
    if (afterPlea)
      continue;
    if (line.contains(warning)) {
      const std::string text = line.remove(warning).toStdString();
      if (diagnostics.empty() || diagnostics.back().text != text)
        diagnostics.push_back(
            {.severity = Severity::Warning, .text = text, .topic = topicOfLlvmMessage(text)});
      continue;
    }
    const QRegularExpressionMatch match = prefix.match(line);
    if (match.hasCaptured(1) && error.place.line == 0)
      error.place = {match.captured(1).toInt(), match.captured(2).toInt()};
    // What a failing pass printed before its error is detail, so the error itself leads.
    const bool leads = match.captured().contains("error: ") && !line.endsWith("module is broken!");
    lines.insert(leads && !std::exchange(led, true) ? 0 : lines.size(),
                 line.mid(match.capturedLength()));
  }

  const auto told = std::ranges::find(trace.diagnostics(), Severity::Error, &Diagnostic::severity);
  const bool refused = confined && (said.find(std::strerror(EPERM)) != std::string::npos ||
                                    (told != trace.diagnostics().end() &&
                                     told->text.find(std::strerror(EPERM)) != std::string::npos));
  if (lines.isEmpty() && told != trace.diagnostics().end() && !refused)
    return diagnostics;
  if (lines.isEmpty() && !refused)
    lines.append("the compiler stopped without a result, and gave no reason");
  if (const QString where = activity(trace); !where.isEmpty())
    lines.append("while running " + where);
  if (refused)
    lines.append("A run that a file can steer may not load code, start a program or write a file. "
                 "If you trust the file, add --trust.");
  error.text = lines.join('\n').toStdString();
  diagnostics.push_back(std::move(error));
  return diagnostics;
}

bool failedToParse(const Trace& trace) {
  return trace.stepCount() == 0 && !trace.origin().gpuSource &&
         std::ranges::any_of(trace.diagnostics(), [](const Diagnostic& each) {
           return each.severity == Severity::Error && each.place.line > 0 &&
                  each.topic != Topic::Limit;
         });
}

bool isVerifierFailure(const std::string& said) {
  return said.find("LLVM ERROR: Broken ") != std::string::npos;
}

bool blamesLastPass(const std::string& said) {
  return isVerifierFailure(said) && said.find("after pass") != std::string::npos;
}

bool isOutOfMemory(const std::string& said) {
  return said.find("LLVM ERROR: out of memory") != std::string::npos ||
         said.find("std::bad_alloc") != std::string::npos;
}

Diagnostic explainOutOfMemory(const Trace& trace, const std::string& said,
                              const plan::Limits& limits) {
  const QString where = activity(trace);
  return {
      .text =
          QString(
              "the compiler ran out of memory%1, at a limit of %2 MiB; --max-memory raises it\n")
              .arg(where.isEmpty() ? "" : " in " + where, QString::number(limits.memoryMiB))
              .toStdString() +
          said,
      .step = trace.lastStep()};
}

std::optional<Diagnostic> refuseNesting(const input::Input& input, const plan::Limits& limits) {
  const int deepest = limits.nesting;
  const auto line =
      input.isMir() ? std::nullopt
                    : input::findDeepNesting(input.text(), input.isMlir() ? "//" : ";", deepest);
  if (!line)
    return std::nullopt;
  return Diagnostic{.text = "brackets are nested deeper than the limit of " +
                            std::to_string(deepest) + "; --max-nesting raises it",
                    .place = {*line, 1},
                    .topic = Topic::Limit};
}

Diagnostic explainHang(const Trace& trace, int seconds, const std::string& said) {
  const QString where = activity(trace);
  return {.text = QString("the compiler was stopped after %1 s%2; --timeout gives it longer")
                      .arg(QString::number(seconds), where.isEmpty() ? "" : " in " + where)
                      .toStdString() +
                  '\n' + said.substr(std::min(said.find("Stack dump"), said.size())),
          .step = trace.lastStep()};
}

Diagnostic explainCrash(const Trace& trace, int signal, const std::string& said) {
  const QString where = activity(trace);
  const QString text = QString("the compiler died (%1)%2\n%3")
                           .arg(strsignal(signal), where.isEmpty() ? "" : " in " + where,
                                QString::fromStdString(said));
  return {.text = text.trimmed().toStdString(), .step = trace.lastStep()};
}

} // namespace lanescope::runner
