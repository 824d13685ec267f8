#include "views/source/SourcePane.h"

#include "views/shared/Text.h"
#include "views/shared/Theme.h"

#include <QMimeData>
#include <QPainter>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSyntaxHighlighter>

namespace lanescope::views {
namespace {

/// Colouring is done for the whole text at once, so a longer one stays plain.
constexpr qsizetype longestColoured = qsizetype{1} << 20;

class Highlighter : public QSyntaxHighlighter {
public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

  void highlightBlock(const QString& line) override {
    // Latin-1 has one byte for each character, which keeps the offsets true.
    for (const text::Token& token : text::tokenise(line.toLatin1().toStdString(), language))
      setFormat(static_cast<int>(token.start), static_cast<int>(token.length),
                Theme::current().colourOf(token.kind));
  }

  trace::Language language = trace::Language::Llvm;
};

} // namespace

class SourceView : public QPlainTextEdit {
public:
  SourceView() : gutter_(new QWidget(this)), highlighter_(new Highlighter(this)) {
    setObjectName("Source text");
    setAccessibleName("Source text");
    setUndoRedoEnabled(false); // The document has the one undo stack.
    setTabChangesFocus(true);
    setFrameShape(QFrame::NoFrame);
    setLineWrapMode(NoWrap);
    setFont(codeFont());
    connect(this, &QPlainTextEdit::blockCountChanged, this, &SourceView::fitGutter);
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
  }

  /// Unlike toPlainText(), it keeps no-break spaces.
  QString text() const { return document()->toRawText().replace(QChar::ParagraphSeparator, '\n'); }

  /// Puts the caret where the new text first differs, as Undo does in any editor.
  void load(const QString& now, trace::Language language, bool recolour) {
    highlighter_->language = language;
    const QString old = text();
    if (old == now)
      return recolour ? highlighter_->rehighlight() : void();
    const int scrolled = verticalScrollBar()->value();
    highlighter_->setDocument(now.size() <= longestColoured ? document() : nullptr);
    setExtraSelections({});
    setPlainText(now);
    QTextCursor caret = textCursor();
    caret.setPosition(std::min(static_cast<int>(std::ranges::mismatch(old, now).in2 - now.begin()),
                               document()->characterCount() - 1));
    setTextCursor(caret);
    verticalScrollBar()->setValue(scrolled);
    ensureCursorVisible();
    fitGutter();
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
    else
      QPlainTextEdit::keyPressEvent(event);
  }

  bool canInsertFromMimeData(const QMimeData* data) const override {
    return data->hasText() && !data->hasUrls();
  }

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
  void fitGutter() {
    gutter_->setFixedWidth(fontMetrics().horizontalAdvance(QString::number(blockCount()) + "000"));
    setViewportMargins(gutter_->width(), 0, 0, 0);
  }

  QWidget* gutter_;
  Highlighter* highlighter_;
};

SourcePane::SourcePane(Cursor& cursor, Document& document)
    : Pane(cursor, "Source"), document_(document), view_(new SourceView) {
  addBody(view_);
  disconnect(&cursor, nullptr, this, nullptr);
  connect(&document, &Document::replaced, this, &SourcePane::invalidate);
  connect(&document, &Document::edited, this,
          [this](bool byTyping) { byTyping ? view_->setExtraSelections({}) : invalidate(); });
  // Colouring also says that the text has changed.
  connect(view_, &QPlainTextEdit::textChanged, this, [this] {
    if (!loading_ && !view_->isReadOnly() && view_->text() != shown_) {
      shown_ = view_->text();
      document_.type(shown_);
    }
  });
}

void SourcePane::refresh() {
  const QScopedValueRollback loading(loading_, true);
  view_->setReadOnly(!document_.readOnlyReason().isEmpty());
  view_->setPlaceholderText(document_.readOnlyReason());
  view_->load(document_.text(), document_.language(),
              std::exchange(dark_, Theme::current().dark) != Theme::current().dark);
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
