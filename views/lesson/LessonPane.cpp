#include "views/lesson/LessonPane.h"

#include "core/job/Slots.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Theme.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>

namespace lanescope::views {
namespace {

/// A lesson is somebody else's file, so nothing that it names is loaded.
class PageView : public QTextBrowser {
  QVariant loadResource(int, const QUrl&) override { return QByteArray(""); }
};

} // namespace

LessonPane::LessonPane(Cursor& cursor)
    : Pane(cursor, "Lesson"), title_(new ElidedLabel("Lesson title")), text_(new PageView),
      position_(new QLabel), back_(new QPushButton("Back")), next_(new QPushButton("Next")) {
  QToolButton* close = makeButton("Leave", "Leave the lesson, and keep its input open");
  title_->setFont(scaledFont(1, true));
  QHBoxLayout* header = addHeader();
  header->addWidget(title_, 1);
  header->addWidget(close);
  text_->setObjectName("Lesson text");
  text_->setAccessibleName("Lesson text");
  text_->setFrameShape(QFrame::NoFrame);
  text_->setOpenLinks(false);
  text_->document()->setDocumentMargin(10);
  addBody(text_);

  auto* footer = new QWidget;
  auto* row = new QHBoxLayout(footer);
  row->setContentsMargins(8, 4, 8, 4);
  position_->setObjectName("Lesson position");
  position_->setAlignment(Qt::AlignCenter);
  row->addWidget(back_);
  row->addWidget(position_, 1);
  row->addWidget(next_);
  addBody(footer, 0);
  for (const auto& [button, keys, by] : {std::tuple(back_, "Shift+F8", -1), {next_, "F8", 1}}) {
    button->setObjectName(button->text() + " page");
    button->setShortcut(QKeySequence(keys));
    button->setToolTip(keys);
    job::listen(button, &QPushButton::clicked, this,
                [this, step = by] { turnTo(page_ + static_cast<std::size_t>(step)); });
  }
  disconnect(&cursor, nullptr, this, nullptr);
  job::listen(close, &QToolButton::clicked, this, [this] { setLesson({}); });
}

void LessonPane::setLesson(std::optional<lesson::Lesson> lesson) {
  lesson_ = std::move(lesson);
  page_ = 0;
  Q_EMIT appliesChanged();
}

void LessonPane::changeEvent(QEvent* event) {
  Pane::changeEvent(event);
  if (event->type() == QEvent::FontChange)
    QMetaObject::invokeMethod(this, &LessonPane::refresh, Qt::QueuedConnection);
}

void LessonPane::refresh() {
  if (!lesson_)
    return;
  title_->setText(lesson_->title);
  text_->document()->setMarkdown(
      lesson_->pages[page_].markdown,
      {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
  for (QTextBlock block = text_->document()->begin(); block.isValid(); block = block.next()) {
    QTextBlockFormat format = block.blockFormat();
    format.setLineHeight(115, QTextBlockFormat::ProportionalHeight);
    QTextCursor(block).setBlockFormat(format);
  }
  position_->setText(QString("%1 of %2").arg(page_ + 1).arg(lesson_->pages.size()));
  back_->setEnabled(page_ > 0);
  next_->setEnabled(page_ + 1 < lesson_->pages.size());
}

void LessonPane::turnTo(std::size_t page) {
  if (!lesson_ || page >= lesson_->pages.size())
    return;
  page_ = page;
  const lesson::Page shown = lesson_->pages[page];
  refresh();
  Q_EMIT turned(shown);
}

} // namespace lanescope::views
