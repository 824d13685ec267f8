// The actions that move along the timeline, and the label that says where the cursor is.
#pragma once

#include "views/common/Cursor.h"

#include <QAction>
#include <QLabel>
#include <QTimer>

namespace lanescope::views {

class Transport : public QObject {
public:
  Transport(Cursor& cursor, QWidget* parent);

  /// In the order of their buttons.
  const QList<QAction*>& actions() const { return actions_; }
  QLabel* label() const { return label_; }
  /// For when the list of steps is out of sight.
  void setNamesPass(bool names);
  void goToChange(int direction) { (direction > 0 ? nextChange_ : previousChange_)->trigger(); }

private:
  /// `target` gives the step that the action goes to, or none.
  QAction* add(const QString& text, const QString& iconName, const QList<QKeySequence>& keys,
               std::function<trace::StepIndex()> target);
  QAction* addAction(const QString& text, const QString& iconName, const QList<QKeySequence>& keys);
  void play(bool playing);
  void advance();
  void update();

  Cursor& cursor_;
  QList<QAction*> actions_;
  std::vector<std::pair<QAction*, std::function<trace::StepIndex()>>> moves_;
  QAction* play_ = nullptr;
  QAction* previousChange_ = nullptr;
  QAction* nextChange_ = nullptr;
  QLabel* label_;
  QTimer timer_;
  bool namesPass_ = false;
};

} // namespace lanescope::views
