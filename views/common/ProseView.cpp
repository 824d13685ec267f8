#include "views/common/ProseView.h"

#include "core/job/Slots.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QScrollBar>
#include <QTextBlock>

namespace lanescope::views {

using Style = explain::Paragraph::Style;

ProseView::ProseView(Cursor& cursor) {
  setObjectName("Explanation");
  setAccessibleName("Explanation");
  setFrameShape(QFrame::NoFrame);
  setOpenLinks(false);
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  document()->setDocumentMargin(8);
  // Queued, since following a link replaces the text that it is in.
  job::listen(this, &QTextBrowser::anchorClicked, this, [this, &cursor](const QUrl& url) {
    const std::size_t index = url.path().toUInt();
    const std::function<void()> follow = [&cursor, link = links_.at(index)] {
      cursor.follow(link);
    };
    QMetaObject::invokeMethod(this, job::guarded(actionOf ? actionOf(index) : follow),
                              Qt::QueuedConnection);
  });
}

// Qt scrolls to the caret when it is first shown, which may be before it has been given its room.
void ProseView::showEvent(QShowEvent* event) {
  const int scrolled = verticalScrollBar()->value();
  QTextBrowser::showEvent(event);
  verticalScrollBar()->setValue(scrolled);
}

// Built from formats and plain text, so that no name can be taken for markup.
void ProseView::setProse(const explain::Prose& prose) {
  const Theme& theme = Theme::current();
  if (prose.paragraphs == shown_ && &theme == theme_)
    return;
  shown_ = prose.paragraphs;
  theme_ = &theme;
  links_.clear();
  // In one edit. After clear(), the scroll bar goes and comes, and each time all is laid out again.
  QTextCursor at(document());
  at.beginEditBlock();
  at.select(QTextCursor::Document);
  at.removeSelectedText();
  at.setBlockFormat({});
  for (const explain::Paragraph& paragraph : prose.paragraphs) {
    QTextBlockFormat block;
    block.setBottomMargin(paragraph.style == Style::Item || paragraph.style == Style::Aside ? 3
                                                                                            : 6);
    block.setTopMargin(paragraph.style == Style::Heading ? 10 : 0);
    block.setLineHeight(112, QTextBlockFormat::ProportionalHeight);
    if (paragraph.style == Style::Item) {
      block.setLeftMargin(16);
      block.setTextIndent(-10);
    }
    if (paragraph.style == Style::Warning)
      block.setBackground(theme.tint(theme.changed, 0.2));
    at.atStart() ? at.setBlockFormat(block) : at.insertBlock(block);

    QTextCharFormat plain;
    plain.setForeground(paragraph.style == Style::Aside || paragraph.style == Style::Heading
                            ? theme.dim
                            : theme.text);
    if (paragraph.style == Style::Item)
      at.insertText("• ", plain);
    for (const explain::Phrase& phrase : paragraph.phrases) {
      QTextCharFormat format = plain;
      format.setFontWeight(phrase.strong || paragraph.style == Style::Heading ? QFont::Bold
                                                                              : QFont::Normal);
      if (phrase.link) {
        format.setAnchor(true);
        format.setAnchorHref(QString::number(links_.size()));
        format.setForeground(theme.accent);
        links_.push_back(*phrase.link);
      }
      at.insertText(oneLine(phrase.text), format);
    }
  }
  at.endEditBlock();
  setTextCursor(QTextCursor(document()));
  verticalScrollBar()->setValue(0);
}

} // namespace lanescope::views
