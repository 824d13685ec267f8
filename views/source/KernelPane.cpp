#include "views/source/KernelPane.h"

#include "views/shared/CodeView.h"
#include "views/shared/ElidedLabel.h"
#include "views/shared/Text.h"
#include "views/shared/Theme.h"

#include <QHBoxLayout>
#include <QTextBlock>

namespace lanescope::views {

using namespace trace;

KernelPane::KernelPane(Cursor& cursor, Document& document)
    : SourcePane(cursor, document, "Kernel source"),
      status_(new ElidedLabel("Source status", QPalette::PlaceholderText)) {
  addHeader("Source")->addWidget(status_, 1);
  CodeView& code = view();
  code.holdsC = true;
  code.markCharacters = 5;
  code.markOf = [this](int line) -> CodeView::Mark {
    const Theme& theme = Theme::current();
    if (const Diagnostic* said = diagnosticOn(line))
      return said->severity == Severity::Error ? CodeView::Mark{"✗", theme.removed}
                                               : CodeView::Mark{"!", theme.changed};
    const auto found = facts_.find(line);
    if (found == facts_.end() || found->second.uniformity == Uniformity::Unknown)
      return {};
    const bool divergent = found->second.uniformity == Uniformity::Divergent;
    return {(divergent ? "●" : "○") + compactNumber(found->second.throughput).rightJustified(4),
            divergent ? theme.divergent : theme.dim};
  };
  code.tipOf = [this](int line) -> QString {
    if (const Diagnostic* said = diagnosticOn(line))
      return qt(said->text);
    const auto found = facts_.find(line);
    if (found == facts_.end() || found->second.uniformity == Uniformity::Unknown)
      return {};
    return QString("%1, %2, with a throughput cost of %3")
        .arg(found->second.uniformity == Uniformity::Divergent ? "Divergent" : "Uniform",
             counted(found->second.instructions, "instruction"))
        .arg(found->second.throughput);
  };
  for (const auto signal : {&Cursor::replaced, &Cursor::moved, &Cursor::grew})
    connect(&cursor, signal, this, &KernelPane::annotate);
  connect(&document, &Document::edited, this, &KernelPane::annotate);
  connect(&document, &Document::replaced, this, &KernelPane::annotate);
  connect(&cursor, &Cursor::selected, this, &KernelPane::highlight);
  connect(&code, &QPlainTextEdit::cursorPositionChanged, this, &KernelPane::pickLine,
          Qt::QueuedConnection);
}

bool KernelPane::inStep() const {
  return applies() && qt(cursor_.trace().origin().inputText).remove('\r') == document().text();
}

const Diagnostic* KernelPane::diagnosticOn(int line) const {
  const Diagnostic* gravest = nullptr;
  for (const Diagnostic& each : cursor_.trace().diagnostics())
    if (each.place.line == line && (!gravest || each.severity > gravest->severity) && inStep())
      gravest = &each;
  return gravest;
}

void KernelPane::annotate() {
  const bool known = inStep() && cursor_.hasStep();
  facts_ = known ? cursor_.sourceMap().factsAt(cursor_.step()) : decltype(facts_)();
  status_->setText(!known ? ""
                   : cursor_.trace().step(cursor_.step()).backEnd
                       ? "● divergent  ○ uniform, and cost after the optimiser"
                       : "● divergent  ○ uniform, and cost at this step");
  highlight();
}

void KernelPane::highlight() {
  const Theme& theme = Theme::current();
  CodeView& code = view();
  QList<QTextEdit::ExtraSelection> marks;
  if (const int line = inStep() ? cursor_.sourceMap().lineOf(cursor_.value().instruction) : 0;
      line > 0) {
    marks << code.wholeLine(line, theme.tint(theme.accent, theme.dark ? 0.24 : 0.15));
    if (!code.hasFocus())
      code.goToLine(picked_ = line);
  }
  for (const Diagnostic& each : cursor_.trace().diagnostics()) {
    if (each.place.line == 0 || !inStep())
      continue;
    const QColor colour = each.severity == Severity::Error ? theme.removed : theme.changed;
    marks << code.wholeLine(each.place.line, theme.tint(colour, 0.12))
          << code.span(each.place.line, each.place.column - 1, each.place.line, each.place.column,
                       theme.tint(colour, 0.4));
  }
  code.setExtraSelections(marks);
  Q_EMIT code.updateRequest(code.viewport()->rect(), 0);
}

void KernelPane::pickLine() {
  if (!view().hasFocus() || std::exchange(picked_, view().currentLine()) == view().currentLine() ||
      !inStep() || !cursor_.hasStep())
    return;
  std::vector<SymbolId> functions = cursor_.trace().symbolsAt(cursor_.step(), SymbolKind::Function);
  functions.insert(functions.begin(), cursor_.function());
  for (const SymbolId function : functions)
    if (const auto ids = cursor_.sourceMap().instructionsOf(picked_, {cursor_.step(), function});
        !ids.empty()) {
      cursor_.follow({.function = function, .value = {ids.front()}});
      Q_EMIT cursor_.listingRequested();
      return;
    }
  cursor_.selectValue({});
}

} // namespace lanescope::views
