#include "app/Handout.h"

#include "app/MainWindow.h"
#include "views/lesson/PageView.h"

#include <QFile>

namespace lanescope::app {

using namespace views;

namespace {

QString htmlOfMarkdown(const QString& markdown) {
  QTextDocument document;
  setLessonMarkdown(document, markdown);
  const QString whole = document.toHtml();
  const qsizetype start = whole.indexOf('>', whole.indexOf("<body")) + 1;
  return "<div class=text>" + whole.mid(start, whole.lastIndexOf("</body>") - start) + "</div>";
}

/// With its lines' numbers. Given the text before, only the lines that it lacked.
QString htmlOfInput(const QString& input, const QString& before) {
  const QStringList old = before.split('\n');
  QString html;
  for (int number = 1;
       const QString& line : input.chopped(input.endsWith('\n') ? 1 : 0).split('\n')) {
    if (before.isEmpty() || !old.contains(line))
      html += QString("<span class=dim>%1  </span>").arg(number, 3) + line.toHtmlEscaped() + '\n';
    ++number;
  }
  return html.isEmpty() ? html : "<pre class=input>" + html + "</pre>";
}

QString htmlOfPanes(MainWindow& window) {
  QString html;
  for (const auto& [pane, keys] : window.workspace().paneKeys()) {
    if (!pane->isVisible() || pane == &window.workspace().lesson() ||
        pane == &window.workspace().source())
      continue;
    const QPixmap shot = pane->grab();
    const Picture picture =
        cropped({pane->size(), [&](QPainter& painter) { painter.drawPixmap(0, 0, shot); }});
    html += "<img alt=\"" + pane->name() + "\" src=\"data:image/png;base64," +
            encode(picture, "png").toBase64() + "\">";
  }
  return "<figure>" + html + "</figure>";
}

void waitFor(const MainWindow& window) {
  constexpr int deepestLayout = 6;
  for (int pass = 0; pass < deepestLayout; ++pass) {
    QCoreApplication::processEvents();
    while (!window.settled())
      QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
}

void showAnswered(std::size_t page, MainWindow& window) {
  window.workspace().lesson().turnTo(page);
  window.workspace().lesson().choose({});
  waitFor(window);
}

} // namespace

Picture slideOf(const QString& lesson, std::size_t page, MainWindow& window) {
  window.files().open(lesson, {.trusted = true});
  showAnswered(page, window);
  return {window.size(),
          [shot = window.grab()](QPainter& painter) { painter.drawPixmap(0, 0, shot); }};
}

QByteArray handoutOf(const QString& lesson, MainWindow& window) {
  const auto read = lesson::read(lesson);
  if (const auto* error = std::get_if<input::ReadError>(&read))
    throw std::runtime_error(error->message.toStdString());
  const auto& whole = std::get<lesson::Lesson>(read);
  window.files().open(lesson, {.trusted = true});
  QString pages;
  QString answers;
  QString input;
  for (std::size_t index = 0; index < whole.pages.size(); ++index) {
    const lesson::Page& page = whole.pages[index];
    showAnswered(index, window);
    const QString heading = QString("<section class=page><h2>%1</h2>").arg(index + 1);
    pages += heading + htmlOfInput(page.input, input) + htmlOfMarkdown(page.markdown);
    input = page.input;
    if (const auto& asked = page.prediction) {
      for (const QString& choice : asked->choices)
        pages += "<p>☐ " + choice.toHtmlEscaped() + "</p>";
      answers += heading + "<p><b>" + asked->choices[asked->right].toHtmlEscaped() + "</b></p>" +
                 htmlOfMarkdown(asked->answer) + htmlOfPanes(window) + "</section>";
    } else if (!page.goals.empty()) {
      for (const lesson::Goal& goal : page.goals)
        pages += "<p>☐ " + goal.title.toHtmlEscaped() + "</p>";
      answers += heading + "<p><b>A solution</b></p>" + htmlOfInput(page.solution, page.input) +
                 "</section>";
    } else {
      pages += htmlOfPanes(window);
    }
    pages += "</section>";
  }
  const QString title = whole.title.toHtmlEscaped();
  QFile head(":/templates/report.html");
  return (head.open(QIODevice::ReadOnly) ? head.readAll() : QByteArray()) +
         QString("<title>" + title + "</title><main class=handout><h1>" + title + "</h1>" +
                 (whole.runsProgram() ? "<p class=dim>Lanes, counts and findings are simulated.</p>"
                                      : "") +
                 pages + (answers.isEmpty() ? "" : "<h1 class=answers>Answers</h1>" + answers) +
                 "</main>\n")
             .toUtf8();
}

} // namespace lanescope::app
