#include "views/checks/CheckDetail.h"

#include "views/common/Text.h"
#include "views/common/Theme.h"

namespace lanescope::views {

CheckDetail::CheckDetail() {
  setObjectName("Check detail");
  setAccessibleName("Check detail");
  setReadOnly(true);
  setFrameShape(QFrame::NoFrame);
  setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  document()->setDocumentMargin(5);
}

// Built from formats and plain text, so that nothing in a test can be taken for markup.
void CheckDetail::add(const QString& text, const QColor& ink, const QColor& paper, bool code) {
  QTextCharFormat format;
  format.setFont(code ? codeFont() : scaledFont(1));
  format.setForeground(ink);
  format.setBackground(paper);
  QTextCursor end(document());
  end.movePosition(QTextCursor::End);
  end.insertText(text, format);
}

void CheckDetail::say(const QString& text, const QColor& colour) {
  clear();
  add(text, colour, Qt::transparent, false);
}

void CheckDetail::addMismatch(const checks::Mismatch& mismatch) {
  const Theme& theme = Theme::current();
  const auto addSide = [&](const char* title, std::string_view line,
                           const std::vector<diff::Span>& words, const QColor& colour) {
    add(title, theme.dim);
    std::size_t done = 0;
    for (const diff::Span word : words) {
      add(oneLine(line.substr(done, word.start - done)), theme.text);
      add(oneLine(line.substr(word.start, word.length)), theme.text, theme.tint(colour, 0.4));
      done = word.start + word.length;
    }
    add(oneLine(line.substr(done)), theme.text);
  };
  addSide("\nexpected  ", mismatch.expected, mismatch.expectedWords, theme.removed);
  addSide("\ngot       ", mismatch.actual, mismatch.actualWords, theme.added);
}

void CheckDetail::addDefinition(const QString& name, const QString& value) {
  add('\n' + name, Theme::current().accent);
  add((name == "RUN:" ? " " : " = ") + value, Theme::current().text);
}

} // namespace lanescope::views
