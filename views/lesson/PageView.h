// The text of a lesson's page. A lesson is somebody else's file, so nothing that it names is
// loaded.
#pragma once

#include <QTextBrowser>

namespace lanescope::views {

/// Takes no HTML.
void setLessonMarkdown(QTextDocument& document, const QString& markdown);

class PageView : public QTextBrowser {
public:
  PageView();

  void setPage(const QString& markdown);
  /// Under a coloured line that says how the reader did, and scrolled to.
  void addAnswer(const QString& verdict, const QColor& colour, const QString& markdown);
  /// By most of a screen. False if it is at that end already.
  bool scrollOn(int direction);

  /// Is told of Page Down (+1) and Page Up (-1).
  std::function<void(int direction)> onPageKey;

protected:
  QVariant loadResource(int, const QUrl&) override { return QByteArray(""); }
  void keyPressEvent(QKeyEvent* event) override;

private:
  void restyle();
};

} // namespace lanescope::views
