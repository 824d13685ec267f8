#include "views/common/CodeView.h"

#include "core/job/Slots.h"
#include "views/common/Lettering.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <QToolTip>

namespace lanescope::views {

/// Colouring is done for the whole text at once, so a longer one stays plain.
constexpr qsizetype longestColoured = qsizetype{1} << 19;

class CodeView::Highlighter : public QSyntaxHighlighter {
public:
  explicit Highlighter(CodeView& view)
      : QSyntaxHighlighter(static_cast<QObject*>(&view)), view_(view) {}

  void highlightBlock(const QString& line) override {
    if (const QColor ink = view_.inkOf ? view_.inkOf(currentBlock().blockNumber() + 1) : QColor();
        ink.isValid())
      return setFormat(0, static_cast<int>(line.size()), ink);
    if (view_.holdsC)
      return highlightC(line);
    // Latin-1 has one byte for each character, which keeps the offsets true.
    for (const text::Token& token : text::tokenise(line.toLatin1().toStdString(), language))
      setFormat(static_cast<int>(token.start), static_cast<int>(token.length),
                Theme::current().colourOf(token.kind));
  }

  trace::Language language = trace::Language::Llvm;

private:
  void highlightC(const QString& line) {
    using enum text::Token::Kind;
    constexpr std::array kinds{Comment, String, Metadata, Type, Opcode, Global, Number};
    static const QRegularExpression word(
        R"((//.*|/\*.*?(?:\*/|$))|("(?:\\.|[^"])*")|(^\s*#\s*\w+)|)"
        R"(\b(void|bool|char|short|u?int[234]?|long|float[234]?|double|unsigned|size_t|auto|dim3)\b|)"
        R"(\b(if|else|for|while|do|return|break|continue|switch|case|const|static|extern|inline|struct|template|typename|volatile|kernel|global|local|__\w+)\b|)"
        R"(\b(threadIdx|blockIdx|blockDim|gridDim|warpSize|get_\w+)\b|\b(\d[\w.]*))");
    const qsizetype closing = line.indexOf("*/");
    const qsizetype start = previousBlockState() != 1 ? 0 : closing < 0 ? line.size() : closing + 2;
    setFormat(0, static_cast<int>(start), Theme::current().colourOf(Comment));
    setCurrentBlockState(previousBlockState() == 1 && closing < 0 ? 1 : 0);
    for (const QRegularExpressionMatch& match : word.globalMatch(line, start)) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                Theme::current().colourOf(kinds.at(match.lastCapturedIndex() - 1)));
      setCurrentBlockState(
          match.captured().startsWith("/*") && !match.captured().endsWith("*/") ? 1 : 0);
    }
  }

  const CodeView& view_;
};

CodeView::CodeView(const QString& name)
    : gutter_(new QWidget(this)), highlighter_(new Highlighter(*this)) {
  setObjectName(name);
  setAccessibleName(name);
  setUndoRedoEnabled(false); // The document has the one undo stack.
  setTabChangesFocus(true);
  setFrameShape(QFrame::NoFrame);
  setLineWrapMode(NoWrap);
  setFont(codeFont());
  gutter_->installEventFilter(this);
  fitGutter();
  job::listen(this, &QPlainTextEdit::blockCountChanged, this, &CodeView::fitGutter);
  job::listen(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
}

QString CodeView::text() const {
  return document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

bool CodeView::load(const QString& now, trace::Language language) {
  highlighter_->language = language;
  if (text() == now)
    return false;
  highlighter_->setDocument(now.size() <= longestColoured ? document() : nullptr);
  setExtraSelections({});
  setPlainText(now);
  fitGutter();
  return true;
}

void CodeView::recolour() {
  highlighter_->rehighlight();
}

void CodeView::freeze() {
  setReadOnly(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
}

void CodeView::goToLine(int line) {
  const QTextCursor at(document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1));
  const QRect place = cursorRect(at);
  const bool inSight = place.top() >= 0 && place.bottom() < viewport()->height();
  if (currentLine() != line)
    setTextCursor(at);
  if (!inSight)
    centerCursor();
}

QTextEdit::ExtraSelection CodeView::wholeLine(int line, const QColor& colour) const {
  QTextEdit::ExtraSelection selection = span(line, 0, line, 0, colour);
  selection.format.setProperty(QTextFormat::FullWidthSelection, true);
  return selection;
}

QTextEdit::ExtraSelection CodeView::span(int firstLine, int firstColumn, int lastLine,
                                         int lastColumn, const QColor& colour) const {
  const auto positionOf = [this](int line, int column) {
    const QTextBlock block = document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1);
    return block.position() + std::clamp(column, 0, block.length() - 1);
  };
  QTextEdit::ExtraSelection selection{QTextCursor(document()), {}};
  selection.cursor.setPosition(positionOf(firstLine, firstColumn));
  selection.cursor.setPosition(positionOf(lastLine, lastColumn), QTextCursor::KeepAnchor);
  selection.format.setBackground(colour);
  return selection;
}

void CodeView::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() == QEvent::FontChange)
    fitGutter();
  if (event->type() == QEvent::PaletteChange)
    recolour();
}

void CodeView::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  gutter_->setFixedHeight(viewport()->height());
}

std::vector<std::pair<QTextBlock, QRectF>> CodeView::linesInSight() const {
  std::vector<std::pair<QTextBlock, QRectF>> lines;
  for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
    const QRectF box = blockBoundingGeometry(line).translated(contentOffset());
    if (box.top() > viewport()->height())
      break;
    lines.emplace_back(line, box);
  }
  return lines;
}

void CodeView::updateNotes() {
  gutter_->update();
  for (const auto& [line, box] : linesInSight())
    if (const int number = line.blockNumber() + 1; asideOf && asideOf(number) != asides_[number])
      viewport()->update(0, qFloor(box.top()), viewport()->width(), qCeil(box.height()) + 1);
}

void CodeView::paintEvent(QPaintEvent* event) {
  QPlainTextEdit::paintEvent(event);
  QPainter painter(viewport());
  QFont font = scaledFont(0.9);
  font.setItalic(true);
  painter.setFont(font);
  for (auto [line, box] : linesInSight()) {
    if (!asideOf || box.bottom() < event->rect().top() || box.top() > event->rect().bottom())
      continue;
    const Mark aside = asides_[line.blockNumber() + 1] = asideOf(line.blockNumber() + 1);
    if (aside.glyph.isEmpty() || line.layout()->lineCount() == 0)
      continue;
    box.setLeft(contentOffset().x() + line.layout()->lineAt(0).naturalTextRect().right() +
                2 * fontMetrics().averageCharWidth());
    box.setRight(viewport()->width() - 4);
    painter.setPen(aside.colour);
    letter(painter, box, Qt::AlignLeft, fitted(painter, aside.glyph, Qt::ElideRight, box.width()));
  }
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
  if (watched != gutter_ || event->type() != QEvent::Paint)
    return QPlainTextEdit::eventFilter(watched, event);
  QPainter painter(gutter_);
  painter.fillRect(gutter_->rect(), Theme::current().window);
  const int markWidth = markOf ? markCharacters_ * fontMetrics().averageCharWidth() : 0;
  for (const auto& [line, box] : linesInSight()) {
    painter.setPen(Theme::current().dim);
    const QRectF number(0, box.top(), gutter_->width() - 8 - markWidth, box.height());
    letter(painter, number, Qt::AlignRight, QString::number(line.blockNumber() + 1));
    if (const Mark mark = markOf ? markOf(line.blockNumber() + 1) : Mark(); !mark.glyph.isEmpty()) {
      painter.setPen(mark.colour);
      letter(painter, QRectF(number.topRight(), QSizeF(markWidth + 8, box.height())),
             Qt::AlignHCenter, mark.glyph);
    }
  }
  return true;
}

bool CodeView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip || !tipOf)
    return QPlainTextEdit::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(),
                     asToolTip(tipOf(cursorForPosition(help->pos()).blockNumber() + 1)), this);
  return true;
}

void CodeView::fitGutter() {
  gutter_->setFixedWidth(fontMetrics().horizontalAdvance(
      QString::number(blockCount()) + QString(markOf ? markCharacters_ + 2 : 3, '0')));
  setViewportMargins(gutter_->width(), 0, 0, 0);
}

void CodeView::setMarkCharacters(int count) {
  if (std::exchange(markCharacters_, count) != count)
    fitGutter();
}

} // namespace lanescope::views
