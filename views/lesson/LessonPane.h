// A lesson's page, with the way to the next. What the page shows in the other panes is its owner's
// job.
#pragma once

#include "core/lesson/Lesson.h"
#include "views/common/Pane.h"

class QPushButton;
class QTextBrowser;

namespace lanescope::views {

class ElidedLabel;

class LessonPane : public Pane {
  Q_OBJECT
public:
  explicit LessonPane(Cursor& cursor);

  bool applies() const override { return lesson_.has_value(); }
  const std::optional<lesson::Lesson>& lesson() const { return lesson_; }
  /// Nothing closes the pane.
  void setLesson(std::optional<lesson::Lesson> lesson);
  void turnTo(std::size_t page);

Q_SIGNALS:
  void turned(const lanescope::lesson::Page& page);

private:
  void refresh() override;
  void changeEvent(QEvent* event) override;

  std::optional<lesson::Lesson> lesson_;
  std::size_t page_ = 0;
  ElidedLabel* title_;
  QTextBrowser* text_;
  QLabel* position_;
  QPushButton* back_;
  QPushButton* next_;
};

} // namespace lanescope::views
