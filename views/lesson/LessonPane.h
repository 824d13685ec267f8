// A lesson's page, with its question or task and the way to the next. What the page shows in the
// other panes is its owner's job.
#pragma once

#include "core/lesson/Claims.h"
#include "views/common/Pane.h"

class QPushButton;

namespace lanescope::views {

class ElidedLabel;
class PageView;

class LessonPane : public Pane {
  Q_OBJECT

public:
  explicit LessonPane(Cursor& cursor);

  bool applies() const override { return lesson_.has_value(); }
  const std::optional<lesson::Lesson>& lesson() const { return lesson_; }
  /// Null without a lesson.
  const lesson::Page* page() const { return lesson_ ? &lesson_->pages[page_] : nullptr; }
  /// Whether the page has a question that the reader has not answered.
  bool isAsking() const { return page() && page()->prediction && !chosen_.contains(page_); }

  /// Nothing closes the pane.
  void setLesson(std::optional<lesson::Lesson> lesson);
  void turnTo(std::size_t page);
  /// With no choice, the reader asks to be shown.
  void choose(std::optional<qsizetype> choice);
  /// One for each goal of the task; none while that is being worked out.
  void setJudgements(std::vector<lesson::Judgement> judgements);

  /// What a clicker does: shows the rest of the text, or else the answer, or else the next page.
  void goOn();
  void goBack();

Q_SIGNALS:
  void turned(const lanescope::lesson::Page& page);
  void answered();
  void solutionRequested(const QString& solution);
  void lessonRequested(const QString& file);

private:
  void refresh() override;
  void changeEvent(QEvent* event) override;
  void addTask();
  void addFooter();
  void showText();
  void showChoices();
  void showGoals();
  void next();

  std::optional<lesson::Lesson> lesson_;
  std::optional<lesson::Lesson> following_;
  std::size_t page_ = 0;
  /// By page.
  std::map<std::size_t, std::optional<qsizetype>> chosen_;
  std::vector<lesson::Judgement> judgements_;
  ElidedLabel* title_;
  PageView* text_;
  QWidget* choices_ = new QWidget;
  QWidget* task_ = new QWidget;
  QLabel* goals_;
  QLabel* position_;
  QPushButton* back_;
  QPushButton* next_;
};

} // namespace lanescope::views
