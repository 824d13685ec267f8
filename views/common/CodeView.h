// Text in a fixed font, coloured, with line numbers and perhaps a mark beside a line.
#pragma once

#include "core/trace/Language.h"

#include <QPlainTextEdit>
#include <QTextBlock>
#include <functional>
#include <map>

namespace lanescope::views {

class CodeView : public QPlainTextEdit {
public:
  struct Mark {
    bool operator==(const Mark&) const = default;

    QString glyph;
    QColor colour;
  };

  explicit CodeView(const QString& name);

  /// Unlike toPlainText(), it keeps no-break spaces.
  QString text() const;
  /// Does nothing if that is what it holds. Returns whether it did anything.
  bool load(const QString& text, trace::Language language);
  void recolour();
  /// It can be read and moved through by key, but not changed.
  void freeze();

  /// Lines count from 1.
  int currentLine() const { return textCursor().blockNumber() + 1; }
  /// Scrolls only if the line is out of sight.
  void goToLine(int line);
  QTextEdit::ExtraSelection wholeLine(int line, const QColor& colour) const;
  /// Columns count from 0.
  QTextEdit::ExtraSelection span(int firstLine, int firstColumn, int lastLine, int lastColumn,
                                 const QColor& colour) const;

  std::function<Mark(int line)> markOf;
  /// Stands after the line's end.
  std::function<Mark(int line)> asideOf;
  void setMarkCharacters(int count);
  /// After `markOf` or `asideOf` may have changed their answers.
  void updateNotes();
  /// It holds C, and not the language that load() is told.
  bool holdsC = false;
  /// Plain text.
  std::function<QString(int line)> tipOf;
  /// A colour for a whole line, in place of its tokens'; or one that is not valid.
  std::function<QColor(int line)> inkOf;

protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  bool viewportEvent(QEvent* event) override;

private:
  class Highlighter;

  void fitGutter();
  /// Each with its box in the viewport.
  std::vector<std::pair<QTextBlock, QRectF>> linesInSight() const;

  int markCharacters_ = 2;
  /// By line, as last painted.
  std::map<int, Mark> asides_;
  QWidget* gutter_;
  Highlighter* highlighter_;
};

} // namespace lanescope::views
