#include "views/lesson/LessonPane.h"

#include "core/job/Slots.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/lesson/PageView.h"

#include <QEvent>
#include <QPushButton>
#include <QToolButton>

namespace lanescope::views {

LessonPane::LessonPane(Cursor& cursor)
    : Pane(cursor, "Lesson"), title_(new ElidedLabel("Lesson title")), text_(new PageView),
      goals_(new QLabel), position_(new QLabel), back_(new QPushButton("Back")),
      next_(new QPushButton("Next")) {
  QToolButton* close = makeButton("Leave", "Leave the lesson, and keep its input open");
  title_->setFont(scaledFont(1, true));
  QHBoxLayout* header = addHeader();
  header->addWidget(title_, 1);
  header->addWidget(close);
  text_->onPageKey = [this](int direction) { direction > 0 ? goOn() : goBack(); };
  addBody(text_);
  choices_->setObjectName("Choices");
  (new QVBoxLayout(choices_))->setContentsMargins(10, 8, 10, 2);
  addBody(choices_, 0);
  addTask();
  addFooter();
  disconnect(&cursor, nullptr, this, nullptr);
  job::listen(close, &QToolButton::clicked, this, [this] { setLesson({}); });
}

void LessonPane::addTask() {
  auto* solve = new QPushButton("Show a solution (F9)");
  solve->setObjectName("Show a solution");
  solve->addAction("Show a Solution", QKeySequence("F9"), solve, &QPushButton::click);
  job::listen(solve, &QPushButton::clicked, this,
              [this] { Q_EMIT solutionRequested(page()->solution); });
  goals_->setObjectName("Goals");
  goals_->setTextFormat(Qt::RichText);
  goals_->setWordWrap(true);
  goals_->setFont(text_->font());
  auto* column = new QVBoxLayout(task_);
  column->setContentsMargins(12, 8, 10, 2);
  column->addWidget(goals_);
  column->addWidget(solve);
  addBody(task_, 0);
}

void LessonPane::addFooter() {
  auto* footer = new QWidget;
  auto* row = new QHBoxLayout(footer);
  row->setContentsMargins(10, 4, 10, 6);
  position_->setObjectName("Lesson position");
  position_->setAlignment(Qt::AlignCenter);
  row->addWidget(back_);
  row->addWidget(position_, 1);
  row->addWidget(next_);
  addBody(footer, 0);
  back_->setObjectName("Back page");
  back_->setToolTip("Shift+F8, or Page Up");
  next_->setObjectName("Next page");
  next_->setToolTip("F8, or Page Down");
  // A button forgets its key when its text changes.
  addAction("Next Page", QKeySequence("F8"), next_, &QPushButton::click);
  addAction("Previous Page", QKeySequence("Shift+F8"), back_, &QPushButton::click);
  job::listen(back_, &QPushButton::clicked, this, [this] { turnTo(page_ - 1); });
  job::listen(next_, &QPushButton::clicked, this, &LessonPane::next);
}

void LessonPane::setLesson(std::optional<lesson::Lesson> lesson) {
  lesson_ = std::move(lesson);
  page_ = 0;
  chosen_.clear();
  following_.reset();
  if (const QString file = lesson_ ? lesson::nextAfter(lesson_->file) : QString(); !file.isEmpty())
    if (auto read = lesson::read(file); auto* whole = std::get_if<lesson::Lesson>(&read))
      following_ = std::move(*whole);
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
  const bool isLast = page_ + 1 == lesson_->pages.size();
  title_->setText(lesson_->title);
  position_->setText(QString("%1 of %2").arg(page_ + 1).arg(lesson_->pages.size()));
  showText();
  showChoices();
  showGoals();
  back_->setEnabled(page_ > 0);
  next_->setText(isAsking() ? "Show me" : isLast ? "Next lesson" : "Next");
  next_->setEnabled(isAsking() || !isLast || following_);
}

void LessonPane::showText() {
  const lesson::Page& shown = *page();
  const bool isLast = lesson_ && &shown == &lesson_->pages.back();
  const QString offer =
      isLast && following_ ? "\n\n**Next lesson:** " + following_->title : QString();
  text_->setPage(shown.markdown + (shown.prediction ? "" : offer));
  if (!shown.prediction || isAsking())
    return;
  const Theme& theme = Theme::current();
  const auto& [choices, right, answer] = *shown.prediction;
  const std::optional<qsizetype> chosen = chosen_.at(page_);
  text_->addAnswer(!chosen ? "Answer: " + choices[right]
                   : chosen == right
                       ? "✓ Right: " + choices[right]
                       : "✗ You chose “" + choices[*chosen] + "”. Answer: " + choices[right],
                   !chosen           ? theme.accent
                   : chosen == right ? theme.added
                                     : theme.removed,
                   answer + offer);
}

void LessonPane::showChoices() {
  while (const std::unique_ptr<QLayoutItem> item{choices_->layout()->takeAt(0)}) {
    item->widget()->setObjectName({});
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  choices_->setVisible(isAsking());
  const auto& prediction = page()->prediction;
  for (qsizetype choice = 0; isAsking() && prediction && choice < prediction->choices.size();
       ++choice) {
    const QString key(QChar::fromLatin1(static_cast<char>('A' + choice)));
    auto* button = new QPushButton(key + ")   " + asMenuText(prediction->choices[choice]));
    button->setObjectName("Choice " + key);
    button->addAction(key, QKeySequence(key), button, &QPushButton::click);
    button->setStyleSheet("text-align: left; padding: 6px 10px;");
    button->setFont(text_->font());
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setToolTip(asToolTip(prediction->choices[choice]));
    job::listen(button, &QPushButton::clicked, this, [this, choice] { choose(choice); });
    choices_->layout()->addWidget(button);
  }
}

void LessonPane::showGoals() {
  constexpr qsizetype longestFound = 60;
  const Theme& theme = Theme::current();
  const std::vector<lesson::Goal>& goals = page()->goals;
  const bool isJudged = judgements_.size() == goals.size();
  const auto line = [](const QColor& colour, const QString& text) {
    return QString("<span style='color:%1'>%2</span>").arg(colour.name(), text.toHtmlEscaped());
  };
  QStringList lines;
  for (std::size_t i = 0; i < goals.size(); ++i)
    lines << (!isJudged ? line(theme.dim, "… " + goals[i].title)
              : judgements_[i].holds
                  ? line(theme.added, "✓ " + goals[i].title)
                  : line(theme.removed, "✗ " + goals[i].title) +
                        line(theme.dim, " (now: " + judgements_[i].found.left(longestFound) + ')'));
  if (isJudged && std::ranges::all_of(judgements_, &lesson::Judgement::holds))
    lines << "<b>" + line(theme.added, "Done.") + "</b>";
  goals_->setText(lines.join("<br>"));
  task_->setVisible(!goals.empty());
}

void LessonPane::setJudgements(std::vector<lesson::Judgement> judgements) {
  judgements_ = std::move(judgements);
  if (lesson_)
    showGoals();
}

void LessonPane::turnTo(std::size_t page) {
  if (!lesson_ || page >= lesson_->pages.size())
    return;
  page_ = page;
  judgements_.clear();
  const lesson::Page shown = lesson_->pages[page];
  refresh();
  Q_EMIT turned(shown);
}

void LessonPane::choose(std::optional<qsizetype> choice) {
  if (!isAsking())
    return;
  chosen_[page_] = choice;
  refresh();
  Q_EMIT answered();
}

void LessonPane::next() {
  if (isAsking())
    choose({});
  else if (lesson_ && page_ + 1 < lesson_->pages.size())
    turnTo(page_ + 1);
  else if (following_)
    Q_EMIT lessonRequested(QString(following_->file));
}

void LessonPane::goOn() {
  if (!text_->scrollOn(1))
    next();
}

void LessonPane::goBack() {
  if (!text_->scrollOn(-1))
    turnTo(page_ - 1);
}

} // namespace lanescope::views
