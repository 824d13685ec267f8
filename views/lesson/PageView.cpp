#include "views/lesson/PageView.h"

#include "views/common/Theme.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextDocumentFragment>
#include <QTextTable>

namespace lanescope::views {

void setLessonMarkdown(QTextDocument& document, const QString& markdown) {
  document.setMarkdown(markdown,
                       {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
}

PageView::PageView() {
  setObjectName("Lesson text");
  setAccessibleName("Lesson text");
  setFrameShape(QFrame::NoFrame);
  setOpenLinks(false);
  setFont(scaledFont(1.15));
  document()->setDocumentMargin(14);
}

void PageView::setPage(const QString& markdown) {
  setLessonMarkdown(*document(), markdown);
  restyle();
}

void PageView::addAnswer(const QString& verdict, const QColor& colour, const QString& markdown) {
  QTextCursor at(document());
  at.movePosition(QTextCursor::End);
  QTextCharFormat bold;
  bold.setFontWeight(QFont::Bold);
  bold.setForeground(colour);
  at.insertBlock({}, bold);
  at.insertText(verdict);
  const QTextBlock heading = at.block();
  at.insertBlock({}, {});
  QTextDocument answer;
  answer.setDefaultFont(font());
  setLessonMarkdown(answer, markdown);
  at.insertFragment(QTextDocumentFragment(&answer));
  restyle();
  QMetaObject::invokeMethod(
      this,
      [this, number = heading.blockNumber()] {
        verticalScrollBar()->setValue(
            qRound(document()
                       ->documentLayout()
                       ->blockBoundingRect(document()->findBlockByNumber(number))
                       .top()));
      },
      Qt::QueuedConnection);
}

void PageView::restyle() {
  const Theme& theme = Theme::current();
  QTextCharFormat code;
  code.setFontFamilies(codeFont().families());
  code.setFontPointSize(font().pointSizeF() * 0.94);
  code.setForeground(theme.colourOf(text::Token::Kind::Opcode));
  for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
    QTextCursor at(block);
    QTextBlockFormat format = block.blockFormat();
    const bool isDense =
        at.currentTable() || at.currentList() || format.hasProperty(QTextFormat::BlockCodeFence);
    format.setLineHeight(116, QTextBlockFormat::ProportionalHeight);
    format.setTopMargin(0);
    format.setBottomMargin(isDense ? 1 : fontMetrics().height() * 0.6);
    at.setBlockFormat(format);
    for (const QTextLayout::FormatRange& range : block.textFormats())
      if (range.format.fontFixedPitch() || range.format.hasProperty(QTextFormat::FontFamilies)) {
        at.setPosition(block.position() + range.start);
        at.setPosition(at.position() + range.length, QTextCursor::KeepAnchor);
        at.mergeCharFormat(code);
      }
  }
  for (QTextFrame* frame : document()->rootFrame()->childFrames())
    if (auto* table = qobject_cast<QTextTable*>(frame)) {
      QTextTableFormat format = table->format();
      format.setBorderCollapse(true);
      format.setBorder(1);
      format.setBorderBrush(theme.rule);
      format.setCellSpacing(0);
      format.setCellPadding(4);
      format.setBottomMargin(10);
      table->setFormat(format);
    }
}

bool PageView::scrollOn(int direction) {
  QScrollBar& bar = *verticalScrollBar();
  // Only margins lie so near to an end.
  if ((direction > 0 ? bar.maximum() - bar.value() : bar.value()) <=
      document()->documentMargin() + fontMetrics().height() / 2.0)
    return false;
  bar.setValue(bar.value() + direction * bar.pageStep() * 4 / 5);
  return true;
}

void PageView::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_PageDown || event->key() == Qt::Key_PageUp)
    onPageKey(event->key() == Qt::Key_PageDown ? 1 : -1);
  else
    QTextBrowser::keyPressEvent(event);
}

} // namespace lanescope::views
