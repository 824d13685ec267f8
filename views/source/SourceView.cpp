#include "views/source/SourceView.h"

#include <QMimeData>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace lanescope::views {

void SourceView::follow(const QString& now, trace::Language language) {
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
  horizontalScrollBar()->setValue(hasFocus() ? horizontalScrollBar()->value() : 0);
}

bool SourceView::event(QEvent* event) {
  const auto* key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress
                        ? static_cast<QKeyEvent*>(event)
                        : nullptr;
  if (key && event->type() == QEvent::ShortcutOverride)
    return !key->matches(QKeySequence::Undo) && !key->matches(QKeySequence::Redo) &&
           QPlainTextEdit::event(event);
  if (!key || (key->key() != Qt::Key_Tab && key->key() != Qt::Key_Backtab) || isReadOnly())
    return QPlainTextEdit::event(event);
  if (key->modifiers().testFlag(Qt::ControlModifier))
    focusNextPrevChild(key->key() == Qt::Key_Tab);
  else
    indent(key->key() == Qt::Key_Tab);
  return true;
}

QString SourceView::indentation() const {
  static const QRegularExpression first(R"(^(\t| {2,8})[^\s*])",
                                        QRegularExpression::MultilineOption);
  const QString found = first.match(text()).captured(1);
  return found.isEmpty() ? "  " : found;
}

void SourceView::indent(bool deeper) {
  const QString unit = indentation();
  QTextCursor caret = textCursor();
  if (deeper && !caret.hasSelection())
    return insertPlainText(unit);
  const QTextBlock last =
      document()->findBlock(caret.selectionEnd() - (caret.hasSelection() ? 1 : 0));
  caret.beginEditBlock();
  for (QTextBlock line = document()->findBlock(caret.selectionStart());
       line.isValid() && line.blockNumber() <= last.blockNumber(); line = line.next()) {
    QTextCursor start(line);
    if (deeper && line.length() > 1)
      start.insertText(unit);
    for (qsizetype i = 0; !deeper && i < unit.size() &&
                          document()->characterAt(start.position()).isSpace() && line.length() > 1;
         ++i)
      start.deleteChar();
  }
  caret.endEditBlock();
}

void SourceView::keyPressEvent(QKeyEvent* event) {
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

bool SourceView::canInsertFromMimeData(const QMimeData* data) const {
  return data->hasText() && !data->hasUrls();
}

} // namespace lanescope::views
