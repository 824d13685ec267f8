#include "views/source/SourcePane.h"

#include "views/shared/Text.h"
#include "views/shared/Theme.h"

#include <QPainter>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSyntaxHighlighter>

namespace lanescope::views {
namespace {

/// Colouring is done for the whole text at once, so a longer one stays plain.
constexpr std::size_t longestColoured = std::size_t{1} << 20;

class Highlighter : public QSyntaxHighlighter {
public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

  void highlightBlock(const QString& line) override {
    // Latin-1 has one byte for each character, which keeps the offsets true.
    for (const text::Token& token : text::tokenise(line.toLatin1().toStdString()))
      setFormat(static_cast<int>(token.start), static_cast<int>(token.length),
                Theme::current().colourOf(token.kind));
  }
};

} // namespace

class SourceView : public QPlainTextEdit {
public:
  SourceView() : gutter_(new QWidget(this)), highlighter_(new Highlighter(this)) {
    setObjectName("Source text");
    setAccessibleName("Source text");
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFrameShape(QFrame::NoFrame);
    setLineWrapMode(NoWrap);
    setFont(codeFont());
    setPlaceholderText("The input is bitcode, which has no text of its own.");
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
  }

  void load(std::string_view text) {
    const int scrolled = verticalScrollBar()->value();
    highlighter_->setDocument(text.size() <= longestColoured ? document() : nullptr);
    setExtraSelections({});
    setPlainText(qt(text));
    verticalScrollBar()->setValue(scrolled);
    gutter_->setFixedWidth(fontMetrics().horizontalAdvance(QString::number(blockCount()) + "000"));
    setViewportMargins(gutter_->width(), 0, 0, 0);
  }

protected:
  void resizeEvent(QResizeEvent* event) override {
    QPlainTextEdit::resizeEvent(event);
    gutter_->setFixedHeight(viewport()->height());
  }

  bool eventFilter(QObject* watched, QEvent* event) override {
    if (watched != gutter_ || event->type() != QEvent::Paint)
      return QPlainTextEdit::eventFilter(watched, event);
    QPainter painter(gutter_);
    painter.fillRect(gutter_->rect(), Theme::current().window);
    painter.setPen(Theme::current().dim);
    for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
      const QRectF box = blockBoundingGeometry(line).translated(contentOffset());
      if (box.top() > gutter_->height())
        break;
      painter.drawText(QRectF(0, box.top(), gutter_->width() - 8, box.height()), Qt::AlignRight,
                       QString::number(line.blockNumber() + 1));
    }
    return true;
  }

private:
  QWidget* gutter_;
  Highlighter* highlighter_;
};

SourcePane::SourcePane(Cursor& cursor) : Pane(cursor, "Source"), view_(new SourceView) {
  addBody(view_);
  disconnect(&cursor, &Cursor::moved, this, nullptr);
}

void SourcePane::refresh() {
  view_->load(cursor_.trace().origin().inputText);
}

void SourcePane::showPlace(trace::Place place) {
  const Theme& theme = Theme::current();
  const QTextBlock line =
      view_->document()->findBlockByNumber(std::min(place.line, view_->blockCount()) - 1);
  QTextCursor at(line);
  at.setPosition(line.position() + std::clamp(place.column - 1, 0, line.length() - 1));
  view_->setTextCursor(at);
  view_->centerCursor();

  QTextEdit::ExtraSelection wholeLine{at, {}};
  wholeLine.format.setBackground(theme.tint(theme.removed, 0.12));
  wholeLine.format.setProperty(QTextFormat::FullWidthSelection, true);
  QTextEdit::ExtraSelection word{at, {}};
  const qsizetype end = (line.text() + ' ').indexOf(' ', at.positionInBlock());
  word.cursor.setPosition(line.position() + static_cast<int>(end), QTextCursor::KeepAnchor);
  word.format.setBackground(theme.tint(theme.removed, 0.35));
  view_->setExtraSelections({wholeLine, word});
}

} // namespace lanescope::views
