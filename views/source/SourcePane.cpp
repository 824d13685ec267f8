#include "views/source/SourcePane.h"

#include "core/job/Slots.h"
#include "views/common/CodeView.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QMimeData>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace lanescope::views {

class SourceView : public CodeView {
public:
  using CodeView::CodeView;

  /// Puts the caret where the new text first differs, as Undo does in any editor.
  void follow(const QString& now, trace::Language language) {
    const QString old = text();
    const int scrolled = verticalScrollBar()->value();
    if (!load(now, language))
      return;
    QTextCursor caret = textCursor();
    caret.setPosition(std::min(static_cast<int>(std::ranges::mismatch(old, now).in2 - now.begin()),
                               document()->characterCount() - 1));
    setTextCursor(caret);
    verticalScrollBar()->setValue(scrolled);
    ensureCursorVisible();
  }

protected:
  bool event(QEvent* event) override {
    if (event->type() == QEvent::ShortcutOverride)
      if (const auto* key = static_cast<QKeyEvent*>(event);
          key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))
        return false;
    return QPlainTextEdit::event(event);
  }

  void keyPressEvent(QKeyEvent* event) override {
    // With Shift, Qt would insert a line separator that no compiler knows.
    if (event->matches(QKeySequence::InsertLineSeparator) && !isReadOnly())
      insertPlainText("\n");
    else if (const QString line = textCursor().block().text();
             holdsC && event->matches(QKeySequence::InsertParagraphSeparator) && !isReadOnly())
      insertPlainText('\n' +
                      line.left(std::min<qsizetype>((line + 'x').indexOf(QRegularExpression("\\S")),
                                                    textCursor().positionInBlock())));
    else
      QPlainTextEdit::keyPressEvent(event);
  }

  bool canInsertFromMimeData(const QMimeData* data) const override {
    return data->hasText() && !data->hasUrls();
  }
};

SourcePane::SourcePane(Cursor& cursor, Document& document, const QString& name)
    : Pane(cursor, name), document_(document), view_(new SourceView(name + " text")) {
  addBody(view_);
  disconnect(&cursor, nullptr, this, nullptr);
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
