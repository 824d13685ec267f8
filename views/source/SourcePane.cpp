#include "views/source/SourcePane.h"

#include "core/explain/Lineage.h"
#include "core/explain/WhyValue.h"
#include "core/job/Slots.h"
#include "views/common/CodeView.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/source/FindBar.h"
#include "views/source/SourceView.h"

#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QTextBlock>

namespace lanescope::views {

SourcePane::SourcePane(Cursor& cursor, Document& document, const QString& name)
    : Pane(cursor, name), document_(document), view_(new SourceView(name + " text")),
      finder_(new FindBar(*view_)) {
  addBody(view_);
  addBody(finder_, 0);
  disconnect(&cursor, nullptr, this, nullptr);
  job::listen(&cursor, &Cursor::selected, this, [this] {
    isBehindSelection_ = cursor_.pinned() && !view_->hasFocus();
    if (isVisible())
      catchUp();
  });
  job::listen(&document, &Document::replaced, this, &Pane::appliesChanged);
  job::listen(&document, &Document::replaced, this, &SourcePane::invalidate);
  job::listen(&document, &Document::edited, this,
              [this](bool byTyping) { byTyping ? view_->setExtraSelections({}) : invalidate(); });
  // Colouring also says that the text has changed.
  job::listen(view_, &QPlainTextEdit::textChanged, this, [this] {
    if (!loading_ && !view_->isReadOnly() && view_->text() != shown_) {
      shown_ = view_->text();
      document_.type(shown_);
    }
  });
}

CodeView& SourcePane::view() const {
  return *view_;
}

void SourcePane::focusSearch() {
  finder_->begin(FindBar::Aim::Text);
}

void SourcePane::askForLine() {
  finder_->begin(FindBar::Aim::Line);
}

void SourcePane::edit(int line) {
  refresh();
  if (line > 0)
    view_->goToLine(line);
  view_->setFocus();
}

void SourcePane::setPlain(bool plain) {
  if (std::exchange(plain_, plain) != plain)
    annotate();
}

void SourcePane::annotate() {
  view_->setExtraSelections({});
  isBehindSelection_ = cursor_.pinned();
  if (isVisible())
    catchUp();
}

void SourcePane::showEvent(QShowEvent* event) {
  Pane::showEvent(event);
  catchUp();
}

void SourcePane::catchUp() {
  if (std::exchange(isBehindSelection_, false) && cursor_.hasStep() && !plain_)
    followSelection();
}

void SourcePane::followSelection() {
  const trace::StepIndex input(0);
  const trace::Trace& trace = cursor_.trace();
  const trace::SymbolId function =
      explain::counterpartOf(trace, cursor_.function(), trace.step(input).module);
  const trace::Version* version = trace.versionAt(function, input);
  if (!version)
    return;
  const QString name = QRegularExpression::escape(qt(version->name));
  QTextCursor at = view_->document()->find(QRegularExpression(
      R"(^\s*(define|declare|\w+\.func)\b.*@"?)" + name + R"("?\s*\(|^name:\s*)" + name + '$'));
  if (at.isNull())
    return;
  const std::string value = explain::nameOfValue(
      trace, input, function, {explain::ancestorAt(trace, cursor_.value().instruction, input)});
  if (const QTextCursor own =
          value.empty()
              ? QTextCursor()
              : view_->document()->find(
                    QRegularExpression("^\\s*" + QRegularExpression::escape(qt(value)) + " *="),
                    at);
      !own.isNull())
    at = own;
  const Theme& theme = Theme::current();
  view_->goToLine(at.blockNumber() + 1);
  view_->setExtraSelections(
      {view_->wholeLine(at.blockNumber() + 1, theme.tint(theme.accent, theme.dark ? 0.24 : 0.15))});
}

void SourcePane::refresh() {
  const QScopedValueRollback loading(loading_, true);
  view_->setReadOnly(!document_.readOnlyReason().isEmpty());
  view_->setPlaceholderText(document_.readOnlyReason());
  view_->follow(document_.text(), document_.language());
  shown_ = view_->text();
}

void SourcePane::showPlace(trace::Place place) {
  const Theme& theme = Theme::current();
  const QTextBlock line =
      view_->document()->findBlockByNumber(std::min(place.line, view_->blockCount()) - 1);
  QTextCursor at(line);
  at.setPosition(line.position() + std::clamp(place.column - 1, 0, line.length() - 1));
  view_->setTextCursor(at);
  view_->centerCursor();

  const int number = line.blockNumber() + 1;
  const auto end = static_cast<int>((line.text() + ' ').indexOf(' ', at.positionInBlock()));
  view_->setExtraSelections(
      {view_->wholeLine(number, theme.tint(theme.removed, 0.12)),
       view_->span(number, at.positionInBlock(), number, end, theme.tint(theme.removed, 0.35))});
}

} // namespace lanescope::views
