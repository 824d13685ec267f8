#include "views/source/KernelPane.h"

#include "core/explain/Naming.h"
#include "core/job/Slots.h"
#include "views/common/CodeView.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QTextBlock>
#include <QToolButton>

namespace lanescope::views {

using namespace trace;

KernelPane::KernelPane(Cursor& cursor, Document& document)
    : SourcePane(cursor, document, "Kernel source"),
      status_(new ElidedLabel("Source status", QPalette::PlaceholderText)),
      removal_(makeButton("Go to that step",
                          "Go to the step that removed this line's last instruction")) {
  setWindowTitle("Source");
  QHBoxLayout* header = addHeader();
  status_->setFont(scaledFont(0.92));
  header->addWidget(status_, 1);
  header->addWidget(removal_);
  removal_->hide();
  CodeView& code = view();
  code.holdsC = true;
  code.setMarkCharacters(5);
  code.markOf = [this](int line) { return markOf(line); };
  code.asideOf = [this](int line) { return asideOf(line); };
  job::listen(&cursor.remarks(), &Remarks::changed, &code, &CodeView::updateNotes);
  code.tipOf = [this](int line) { return tipOf(line); };
  job::listen(removal_, &QToolButton::clicked, this,
              [this] { cursor_.follow(explain::Link(removed_)); });
  for (const auto signal : {&Cursor::replaced, &Cursor::moved, &Cursor::grew})
    job::listen(&cursor, signal, this, &KernelPane::annotate);
  job::listen(&document, &Document::edited, this, &KernelPane::annotate);
  job::listen(&document, &Document::replaced, this, &KernelPane::annotate);
  job::listen(&cursor, &Cursor::selected, this, &KernelPane::highlight);
  job::listen(&cursor, &Cursor::recoloured, this, &KernelPane::annotate);
  job::listen(&cursor.runs(), &Runs::profiled, this, &KernelPane::annotate);
  for (const auto signal : {&Runs::stepped, &Runs::waveChanged})
    job::listen(&cursor.runs(), signal, this, [this] {
      if (const int line = inStep() ? cursor_.runs().line() : 0;
          line > 0 && (!view().hasFocus() || (cursor_.runs()->row > 0 && !keepsCaret_)))
        view().goToLine(picked_ = line);
      highlight();
    });
  job::listen(&code, &QPlainTextEdit::cursorPositionChanged, this, &KernelPane::pickLine,
              Qt::QueuedConnection);
}

CodeView::Mark KernelPane::markOf(int line) const {
  const Theme& theme = Theme::current();
  if (const Diagnostic* said = diagnosticOn(line))
    return said->severity == Severity::Error ? CodeView::Mark{"✗", theme.removed}
                                             : CodeView::Mark{"!", theme.changed};
  if (profile() && profile()->findingAt(line))
    return {"✗", theme.removed};
  if (const auto measure = cursor_.colouring().measure; measure && profile())
    return {amountOf(*profile(), profile()->ofLine(line), *measure).rightJustified(5), theme.text};
  const auto found = facts_.find(line);
  if (found == facts_.end())
    return {};
  const explain::SourceMap::LineFacts& facts = found->second;
  if (!facts.live && cursor_.computed().sourceMap().onlyCloses(line))
    return {};
  if (facts.instructions == 0)
    return {"∅", theme.tint(theme.dim, 0.6)};
  const QString verdict = facts.lanesMayDiffer                        ? "●"
                          : facts.uniformity == Uniformity::Divergent ? "◐"
                          : facts.uniformity == Uniformity::Uniform   ? "○"
                                                                      : " ";
  const QColor ink = facts.lanesMayDiffer ? theme.divergent : theme.dim;
  if (facts.live)
    return {verdict + QString::number(facts.live->vgprs).rightJustified(4) + 'v' +
                QString::number(facts.live->sgprs).rightJustified(4) + 's' +
                (facts.spills > 0 ? "↓" : "\u00a0"),
            facts.spills > 0 ? theme.removed : ink};
  return facts.uniformity == Uniformity::Unknown
             ? CodeView::Mark()
             : CodeView::Mark{verdict + compactNumber(facts.throughput).rightJustified(4), ink};
}

std::vector<const explain::Remark*> KernelPane::remarksOn(int line) const {
  return cursor_.remarks().index()->onLine(facts_.empty() ? 0 : line, cursor_.step());
}

CodeView::Mark KernelPane::asideOf(int line) const {
  const std::vector<const explain::Remark*> remarks = remarksOn(line);
  if (remarks.empty() || explain::weightOf(*remarks.front()) == 0 || profile())
    return {};
  const Theme& theme = Theme::current();
  const bool passed = remarks.front()->kind == NoteKind::Passed;
  return {(passed ? "✓ " : "✗ ") + oneLine(explain::plainTextOf(cursor_.trace(), *remarks.front())),
          passed ? theme.tint(theme.added, 0.85) : theme.changed};
}

const runs::Profile* KernelPane::profile() const {
  return facts_.empty() ? nullptr : cursor_.runs().profile();
}

QString KernelPane::tipOf(int line) const {
  const launch::Finding* const finding = profile() ? profile()->findingAt(line) : nullptr;
  const runs::Tally* const tally = profile() ? profile()->ofLine(line) : nullptr;
  constexpr qsizetype mostRemarks = 6;
  QStringList remarks;
  for (const explain::Remark* remark : remarksOn(line))
    if (const QString text = QString("Step %1: ").arg(remark->step.value) +
                             oneLine(explain::plainTextOf(cursor_.trace(), *remark));
        remarks.size() < mostRemarks)
      remarks << text;
  return joinLines(
      {finding ? oneLine(describe(*finding)) : "", verdictOf(line), remarks.join('\n'),
       tally ? describe(*profile(), *tally) +
                   (tally->differed ? "\nLanes differed here" : "\nLanes never differed here")
             : ""});
}

QString KernelPane::verdictOf(int line) const {
  if (const Diagnostic* said = diagnosticOn(line))
    return qt(said->text);
  const auto found = facts_.find(line);
  if (found == facts_.end())
    return {};
  const explain::SourceMap::LineFacts& facts = found->second;
  if (facts.instructions == 0)
    return "No code is left of this line. Select it to see which step removed it";
  const QString size = counted(facts.instructions, "instruction");
  if (facts.live)
    return QString("%1, with up to %2 and %3 live")
               .arg(size, counted(facts.live->vgprs, "VGPR"), counted(facts.live->sgprs, "SGPR")) +
           (facts.spills > 0 ? QString("\n%1 of them spill or reload its values").arg(facts.spills)
                             : "");
  if (facts.uniformity == Uniformity::Unknown)
    return {};
  return QString("%1, %2, with a throughput cost of %3")
      .arg(facts.lanesMayDiffer                        ? "Divergent"
           : facts.uniformity == Uniformity::Divergent ? "Divergent only by LLVM's caution"
                                                       : "Uniform",
           size)
      .arg(facts.throughput);
}

bool KernelPane::inStep() const {
  return applies() && !isPlain() &&
         qt(cursor_.trace().origin().inputText).remove('\r') == document().text();
}

const Diagnostic* KernelPane::diagnosticOn(int line) const {
  const Diagnostic* gravest = nullptr;
  for (const Diagnostic& each : cursor_.trace().diagnostics())
    if (each.place.line == line && (!gravest || each.severity > gravest->severity) && inStep())
      gravest = &each;
  return gravest;
}

void KernelPane::changeEvent(QEvent* event) {
  SourcePane::changeEvent(event);
  if (event->type() == QEvent::PaletteChange)
    highlight();
}

// highlight() goes to the line of an instruction, and of the moment of a run.
void KernelPane::followSelection() {
  if (const int line = inStep() && !cursor_.value().valid() ? firstLineOf(cursor_.function()) : 0;
      line > 0 && !keepsCaret_)
    view().goToLine(picked_ = line);
}

int KernelPane::firstLineOf(SymbolId function) const {
  const Change* state = cursor_.trace().stateAt(function, StepIndex(0));
  int first = 0;
  for (const InstructionId id :
       state ? cursor_.trace().identities(*state) : std::vector<InstructionId>())
    if (const int line = cursor_.computed().sourceMap().lineOf(id);
        line > 0 && (first == 0 || line < first))
      first = line;
  return first;
}

void KernelPane::annotate() {
  const bool known = inStep() && cursor_.hasStep();
  facts_ = known ? cursor_.computed().sourceMap().factsAt(cursor_.step()) : decltype(facts_)();
  const bool live =
      std::ranges::any_of(facts_, [](const auto& line) { return line.second.live.has_value(); });
  view().setMarkCharacters(live ? 12 : 5);
  const auto measure = cursor_.colouring().measure;
  legend_ = !known                 ? ""
            : measure && profile() ? textOf(*measure).name + QString(", simulated")
            : live                 ? "● divergent  ○ uniform  live VGPRs, SGPRs  ↓ spills"
            : cursor_.trace().step(cursor_.step()).backEnd
                ? "● divergent  ○ uniform, and cost after the optimiser"
                : "● divergent  ○ uniform, and cost at this step";
  tellRemoval();
  highlight();
}

void KernelPane::tellRemoval() {
  const auto found = facts_.find(picked_);
  removed_ = found != facts_.end() && found->second.instructions == 0
                 ? cursor_.computed().sourceMap().removalOf(picked_, cursor_.step())
                 : explain::Link();
  removal_->setVisible(removed_.step.valid());
  status_->setText(
      !removed_.step.valid()
          ? legend_
          : QString("Line %1: removed by %2")
                .arg(picked_)
                .arg(qt(explain::Naming(cursor_.trace(), cursor_.step(), cursor_.step())
                            .step(removed_.step)
                            .text)));
}

void KernelPane::highlight() {
  const Theme& theme = Theme::current();
  CodeView& code = view();
  QList<QTextEdit::ExtraSelection> marks;
  for (const auto& [line, facts] : facts_)
    if (const auto measure = cursor_.colouring().measure; profile() && profile()->findingAt(line))
      marks << code.wholeLine(line, theme.tint(theme.removed, 0.16));
    else if (const runs::Tally* tally = measure && profile() ? profile()->ofLine(line) : nullptr;
             tally && measure)
      marks << code.wholeLine(
          line, heatColour(profile()->heatOf(*tally, *measure, runs::Profile::Level::Line)));
  if (const int line = facts_.empty() ? 0 : cursor_.runs().line(); line > 0)
    marks << code.span(line, 0, line, INT_MAX, theme.tint(theme.accent, theme.dark ? 0.34 : 0.24));
  if (const int line =
          inStep() ? cursor_.computed().sourceMap().lineOf(cursor_.value().instruction) : 0;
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
  code.updateNotes();
}

void KernelPane::pickLine() {
  if (!view().hasFocus() || std::exchange(picked_, view().currentLine()) == view().currentLine() ||
      !inStep() || !cursor_.hasStep())
    return;
  tellRemoval();
  std::vector<SymbolId> functions = cursor_.trace().symbolsAt(cursor_.step(), SymbolKind::Function);
  functions.insert(functions.begin(), cursor_.function());
  for (const SymbolId function : functions)
    if (const auto ids =
            cursor_.computed().sourceMap().instructionsOf(picked_, {cursor_.step(), function});
        !ids.empty()) {
      cursor_.follow({.function = function, .value = {ids.front()}});
      Q_EMIT cursor_.listingRequested();
      return;
    }
  cursor_.selectValue({});
}

} // namespace lanescope::views
