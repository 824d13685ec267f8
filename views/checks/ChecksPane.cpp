#include "views/checks/ChecksPane.h"

#include "core/checks/Drift.h"
#include "core/checks/Provenance.h"
#include "core/job/Slots.h"
#include "core/lit/Update.h"
#include "core/text/Lines.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QTextBlock>
#include <QToolButton>

namespace lanescope::views {

using checks::Status;

constexpr qsizetype mostShaded = 500;

ChecksPane::ChecksPane(Cursor& cursor, const Document& document, Inspection& inspection)
    : Pane(cursor, "Checks"), document_(document), inspection_(inspection), runs_(new QComboBox),
      counts_(new ElidedLabel("Check counts", QPalette::PlaceholderText)),
      simulate_(makeButton("Simulate", "Run the test with the simulator in place of a GPU")),
      trust_(makeButton("Trust…", "Let the test run as it is written, with its suite's settings")),
      update_(
          makeButton("Update Checks…",
                     "Run the script that wrote the checks on a copy, and show the diff (Ctrl+U)")),
      accept_(makeButton(
          "Accept",
          "Put the actual text in this check (A), or in all that are plain text (Shift+A)")),
      test_(new CodeView("Test text")), output_(new CodeView("Test output")),
      detail_(new CheckDetail) {
  addControls();
  auto* sides = new QSplitter;
  auto* rows = new QSplitter(Qt::Vertical);
  for (CodeView* view : {test_, output_}) {
    view->freeze();
    view->installEventFilter(this);
    view->viewport()->installEventFilter(this);
    view->tipOf = [this, view](int line) {
      QStringList tips;
      for (const auto& [name, value] : groupsAt(*view, line))
        tips << name + " = " + value;
      return tips.join('\n');
    };
    sides->addWidget(view);
  }
  output_->setPlaceholderText("This RUN line gave no output");
  sides->setSizes({1000, 1000});
  rows->addWidget(sides);
  rows->addWidget(detail_);
  rows->setStretchFactor(0, 1);
  rows->setSizes({1000, 4 * fontMetrics().height() + 14});
  for (QSplitter* splitter : {sides, rows})
    splitter->setHandleWidth(1);
  addBody(rows);
  setFocusProxy(test_);

  test_->markOf = [this](int line) -> CodeView::Mark {
    const Theme& theme = Theme::current();
    const checks::Check* check = checkAt(line);
    if (!check)
      return {inactive_.contains(line) ? "–" : "", theme.tint(theme.dim, 0.6)};
    if (check->status == Status::NotReached && changeAt(line))
      return {"≠", theme.removed};
    return check->status == Status::Matched  ? CodeView::Mark{"✓", theme.added}
           : check->status == Status::Failed ? CodeView::Mark{"✗", theme.removed}
                                             : CodeView::Mark{"○", theme.changed};
  };
  test_->inkOf = [this](int line) {
    const Theme& theme = Theme::current();
    return checkAt(line)              ? theme.text
           : inactive_.contains(line) ? theme.tint(theme.dim, 0.55)
                                      : QColor();
  };
  job::listen(test_, &QPlainTextEdit::cursorPositionChanged, this, [this] {
    if (!syncing_ && test_->currentLine() != inspection_.checkLine())
      inspection_.select(inspection_.runIndex(), test_->currentLine());
  });
  job::listen(output_, &QPlainTextEdit::cursorPositionChanged, this,
              [this] { syncing_ ? void() : showOutputLine(); });
  disconnect(&cursor, nullptr, this, nullptr);
  job::listen(&inspection, &Inspection::selected, this, &ChecksPane::invalidate);
  job::listen(&inspection, &Inspection::reported, this, [this] {
    loaded_ = nullptr;
    shown_ = nullptr;
    const Report* report = inspection_.report();
    setWindowTitle(report ? "Checks: " + qt(nameOf(report->result.verdict)) +
                                (report->result.simulated ? ", simulated" : "")
                          : "Checks");
    Q_EMIT appliesChanged();
    invalidate();
  });
}

void ChecksPane::addControls() {
  runs_->setObjectName("Checked RUN line");
  runs_->setAccessibleName("Checked RUN line");
  runs_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  QHBoxLayout* header = addHeader();
  header->addWidget(runs_);
  header->addWidget(counts_, 1);
  const auto add = [&](QToolButton* button, auto act) {
    header->addWidget(button);
    job::listen(button, &QToolButton::clicked, this, act);
  };
  add(makeButton("Previous failure", "Previous failure (P)", "previous"),
      [this] { goToFailure(-1); });
  add(makeButton("Next failure", "Next failure (N)", "next"), [this] { goToFailure(+1); });
  add(makeButton(
          "Go to step",
          "Go to the step and instruction behind this line of the output (Enter or double-click)"),
      [this] { goToStep(); });
  add(accept_, [this] { accept(false); });
  add(update_, [this] { Q_EMIT inspection_.updateRequested(); });
  add(makeButton("Settings…", "Add features and substitutions"),
      [this] { Q_EMIT inspection_.settingsRequested(); });
  add(simulate_, [this] { Q_EMIT inspection_.simulationRequested(); });
  add(trust_, [this] { Q_EMIT inspection_.trustRequested(); });
  job::listen(runs_, &QComboBox::activated, this,
              [this](int index) { inspection_.select(static_cast<std::size_t>(index)); });
}

const checks::Check* ChecksPane::checkAt(int line) const {
  if (!shown_)
    return nullptr;
  const auto found = std::ranges::lower_bound(shown_->checks, line, {}, &checks::Check::line);
  return found != shown_->checks.end() && found->line == line ? &*found : nullptr;
}

std::span<const checks::LineChange> ChecksPane::changes() const {
  if (!shown_ || !loaded_)
    return {};
  return inspection_.report()
      ->changes.at(loaded_ - inspection_.report()->result.runs.data())
      .at(shown_ - loaded_->checkRuns.data());
}

const checks::LineChange* ChecksPane::changeAt(int line) const {
  for (const checks::LineChange& change :
       std::ranges::equal_range(changes(), line, {}, &checks::LineChange::checkLine))
    if (change.kind != checks::LineChange::Kind::New)
      return &change;
  return nullptr;
}

void ChecksPane::accept(bool all) {
  const checks::LineChange* const change = changeAt(inspection_.checkLine());
  if (shown_ && shown_->ownFile && (all || change))
    Q_EMIT inspection_.acceptanceRequested(all ? std::vector(changes().begin(), changes().end())
                                               : std::vector{*change});
}

QList<QTextEdit::ExtraSelection> ChecksPane::shadeOutput() const {
  const Theme& theme = Theme::current();
  QList<QTextEdit::ExtraSelection> shading;
  for (const checks::LineChange& change : changes())
    if (change.kind != checks::LineChange::Kind::Gone && shading.size() < mostShaded)
      shading << output_->wholeLine(
          change.mismatch.line + 1,
          theme.tint(change.kind == checks::LineChange::Kind::New ? theme.added : theme.changed,
                     0.13));
  return shading;
}

void ChecksPane::showChange(const checks::LineChange& change, bool wasReached) {
  using enum checks::LineChange::Kind;
  const Theme& theme = Theme::current();
  const int line = change.mismatch.line + 1;
  detail_->say(
      QString(wasReached ? "Failed. " : "Not reached, but it would fail too. ") +
          (change.kind == Gone    ? QString("The output has no such line; it was due at line %1.")
           : change.kind == Moved ? QString("Its line has moved, to line %1 of the output.")
                                  : QString("Line %1 of the output differs."))
              .arg(line),
      theme.removed);
  if (change.kind == Changed)
    detail_->addMismatch(change.mismatch);
  QList<QTextEdit::ExtraSelection> shading = shadeOutput();
  if (change.kind != Gone)
    shading << output_->wholeLine(line, theme.tint(theme.changed, 0.35));
  output_->setExtraSelections(shading);
  output_->goToLine(line);
}

QString ChecksPane::statusAt(int line) const {
  const checks::Check* check = checkAt(line);
  return check ? qt(nameOf(check->status)) : inactive_.contains(line) ? "inactive" : "";
}

std::vector<std::pair<QString, QString>> ChecksPane::groupsAt(const CodeView& view,
                                                              int line) const {
  std::vector<std::pair<QString, QString>> found;
  if (!shown_ || (&view == test_ && !checkAt(line)))
    return found;
  const checks::Groups groups =
      &view == test_ ? checks::expectedGroups(*shown_) : checks::actualGroups(*shown_);
  for (const std::string& key :
       checks::groupsIn(view.document()->findBlockByNumber(line - 1).text().toStdString(), groups))
    found.emplace_back(std::isdigit(static_cast<unsigned char>(key[0])) ? '#' + qt(key)
                                                                        : "#[[" + qt(key) + "]]",
                       "{ " + oneLine(groups.at(key)) + " }");
  return found;
}

void ChecksPane::refresh() {
  const QScopedValueRollback syncing(syncing_, true);
  trust_->setVisible(!inspection_.trusted);
  if (!inspection_.report())
    return;
  simulate_->setVisible(inspection_.report()->result.needsGpu);
  update_->setVisible(
      isFailure(inspection_.report()->result.verdict) &&
      !lit::scriptNamedBy(document_.text().section('\n', 0, 0).toStdString()).empty());
  // A line may run FileCheck several times. The one that failed, or has the check, is shown.
  const lit::LineResult* run = inspection_.run();
  const checks::CheckRun* wanted =
      run && !run->checkRuns.empty() ? &run->checkRuns.back() : nullptr;
  for (std::size_t i = 0; run && i < run->checkRuns.size(); ++i)
    if (std::ranges::count(run->checkRuns[i].checks, inspection_.checkLine(),
                           &checks::Check::line) > 0)
      wanted = &run->checkRuns[i];
  const bool other = std::exchange(shown_, wanted) != wanted;
  if (std::exchange(loaded_, run) != run || other || !run)
    load();
  showCheck();
}

void ChecksPane::load() {
  const lit::TestResult& result = inspection_.report()->result;
  checks::Flags others = checks::Flags::parse({});
  runs_->clear();
  for (const lit::LineResult& run : result.runs) {
    runs_->addItem(QString("RUN %1: %2").arg(runs_->count() + 1).arg(qt(nameOf(run.verdict))));
    runs_->setItemData(runs_->count() - 1, colourOf(run.verdict), Qt::ForegroundRole);
    runs_->setItemData(runs_->count() - 1, asToolTip(qt(run.command)), Qt::ToolTipRole);
    for (const checks::CheckRun& checked : run.checkRuns)
      others.prefixes.insert(others.prefixes.end(), checked.prefixes.begin(),
                             checked.prefixes.end());
  }
  runs_->setCurrentIndex(static_cast<int>(inspection_.runIndex()));
  const std::string text = shown_ ? shown_->text : document_.text().toStdString();
  inactive_.clear();
  for (const checks::Check& check : checks::findChecks(text, others))
    if (shown_ && !checkAt(check.line))
      inactive_.insert(check.line);
  if (!test_->load(qt(text).remove('\r'), document_.language()))
    test_->recolour();
  const std::string output = shown_ ? shown_->output : loaded_ ? loaded_->log : "";
  const bool assembly = output.find("\t.text") != std::string::npos ||
                        output.find(".address_size") != std::string::npos;
  output_->load(qt(output).remove('\r'), assembly ? trace::Language::Asm : document_.language());

  QStringList counts;
  if (!changes().empty())
    counts << counted(std::ssize(changes()), "line") + " to mend";
  for (const auto& [status, word] : {std::pair(Status::Failed, "failed"),
                                     {Status::Matched, "matched"},
                                     {Status::NotReached, "not reached"}})
    if (const auto count =
            shown_ ? std::ranges::count(shown_->checks, status, &checks::Check::status) : 0;
        count > 0)
      counts << QString("%1 %2").arg(count).arg(word);
  if (!inactive_.empty())
    counts << QString("%1 inactive").arg(inactive_.size());
  counts_->setText(counts.join(" · "));
}

void ChecksPane::showCheck() {

  const Theme& theme = Theme::current();
  const int line = inspection_.checkLine() > 0 ? inspection_.checkLine()
                   : loaded_                   ? loaded_->line
                                               : 1;
  QList<QTextEdit::ExtraSelection> shading;
  for (std::size_t i = 0; shown_ && i < shown_->checks.size() && shading.size() < mostShaded; ++i)
    if (const checks::Check& each = shown_->checks[i];
        (each.status == Status::Failed || changeAt(each.line)) && each.line > 0)
      shading << test_->wholeLine(shown_->checks[i].line, theme.tint(theme.removed, 0.13));
  test_->setExtraSelections(shading << test_->wholeLine(line, theme.tint(theme.accent, 0.18)));
  test_->goToLine(line);
  output_->setExtraSelections(shadeOutput());
  const checks::LineChange* const change = changeAt(line);
  accept_->setVisible(std::ranges::any_of(changes(), &checks::LineChange::canBeAccepted) &&
                      shown_->ownFile);
  accept_->setEnabled(change && change->canBeAccepted);
  const checks::Check* check = checkAt(line);
  if (change && check &&
      (check->status != Status::Failed || change->kind != checks::LineChange::Kind::Changed))
    return showChange(*change, check->status == Status::Failed);
  if (!check && inactive_.contains(line))
    return detail_->say("Inactive: this RUN line does not give FileCheck that prefix.", theme.dim);
  if (!check) {
    const lit::TestResult& result = inspection_.report()->result;
    const lit::TestVerdict verdict = loaded_ ? loaded_->verdict : result.verdict;
    const std::string& reason = loaded_ ? loaded_->reason : result.reason;
    detail_->say(qt(nameOf(verdict)) + (reason.empty() ? "" : ": " + qt(reason)),
                 colourOf(verdict));
    if (loaded_)
      detail_->addDefinition(
          "RUN:",
          qt(loaded_->command + '\n' + (shown_ ? loaded_->log.substr(0, 2000) : "")).trimmed());
    return;
  }
  const checks::Range range = check->range.value_or(checks::Range());
  const QString lines =
      range.start.line == range.end.line
          ? QString("line %1").arg(range.start.line + 1)
          : QString("lines %1 to %2").arg(range.start.line + 1).arg(range.end.line + 1);
  const bool failed = check->status == Status::Failed;
  detail_->say(failed ? "Failed: " + qt(check->error) + (check->searched ? " in " : ", at ") +
                            lines + " of the output."
               : check->status == Status::NotReached
                   ? "Not reached: FileCheck stopped at an earlier failure."
               : !check->range ? "Matched."
                               : (check->searched ? "Holds: there is no match in " : "Matched ") +
                                     lines + " of the output.",
               failed                             ? theme.removed
               : check->status == Status::Matched ? theme.added
                                                  : theme.dim);
  shading = shadeOutput();
  if (check->range && !change) {
    shading << output_->span(
        range.start.line + 1, range.start.column, range.end.line + 1, range.end.column,
        theme.tint(failed ? theme.removed : theme.added, check->searched ? 0.1 : 0.3));
    output_->goToLine(range.start.line + 1);
  }
  if (const auto mismatch = change ? change->mismatch
                                   : checks::findMismatch(*check, text::splitLines(shown_->output));
      mismatch && (change || check->searched)) {
    detail_->addMismatch(*mismatch);
    shading << output_->wholeLine(mismatch->line + 1, theme.tint(theme.changed, 0.3));
    output_->goToLine(mismatch->line + 1);
  }
  output_->setExtraSelections(shading);
  for (const auto& [name, value] : check->variables)
    detail_->addDefinition(qt(name), oneLine(value));
  for (const auto& [name, value] : groupsAt(*test_, line))
    detail_->addDefinition(name, value);
}

void ChecksPane::showOutputLine() {
  const Theme& theme = Theme::current();
  const int line = output_->currentLine();
  QStringList matchers;
  for (std::size_t i = 0; shown_ && i < shown_->checks.size(); ++i)
    if (const checks::Check& check = shown_->checks[i]; check.range && !check.searched &&
                                                        check.range->start.line < line &&
                                                        line <= check.range->end.line + 1)
      matchers << QString::number(check.line);
  output_->setExtraSelections(shadeOutput()
                              << output_->wholeLine(line, theme.tint(theme.accent, 0.18)));
  detail_->say(matchers.isEmpty() ? "No check matched this line."
                                  : "Matched by line " + matchers.join(", ") + " of the test.",
               theme.dim);
  for (const auto& [name, value] : groupsAt(*output_, line))
    detail_->addDefinition(name, value);
}

void ChecksPane::goToStep() {
  if (shown_)
    Q_EMIT inspection_.placeRequested(
        inspection_.runIndex(),
        [output = shown_->output, line = output_->currentLine() - 1](const trace::Trace& trace) {
          return checks::provenanceOf(trace, text::splitLines(output), line);
        },
        "");
}

void ChecksPane::goToFailure(int direction) {
  const int count = test_->blockCount();
  for (int distance = 1; distance <= count; ++distance) {
    const int line = (test_->currentLine() - 1 + direction * distance + count) % count + 1;
    if (const checks::Check* check = checkAt(line);
        check && (check->status == Status::Failed || changeAt(line)))
      return inspection_.select(inspection_.runIndex(), line);
  }
}

bool ChecksPane::eventFilter(QObject* watched, QEvent* event) {
  const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
  if (key == Qt::Key_N || key == Qt::Key_P)
    goToFailure(key == Qt::Key_N ? +1 : -1);
  else if (key == Qt::Key_A &&
           !static_cast<QKeyEvent*>(event)->modifiers().testFlag(Qt::ControlModifier))
    accept(static_cast<QKeyEvent*>(event)->modifiers().testFlag(Qt::ShiftModifier));
  else if (key == Qt::Key_Return || key == Qt::Key_Enter ||
           event->type() == QEvent::MouseButtonDblClick)
    goToStep();
  else
    return Pane::eventFilter(watched, event);
  return true;
}

} // namespace lanescope::views
