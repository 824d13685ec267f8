// A reduction at work: what it keeps, how far it has got, and the best test so far.
#pragma once

#include "core/job/Job.h"
#include "core/runner/Reduction.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QProgressBar;

namespace lanescope::views {
class CodeView;
} // namespace lanescope::views

namespace lanescope::app {

/// Something on screen that can be preserved.
struct Reducible {
  QString title;
  /// Runs on another thread.
  std::function<runner::Goal(const std::stop_token&)> goal;
};

/// Deletes itself when it is closed. The window stays usable meanwhile.
class ReduceDialog : public QDialog {
public:
  /// It starts on the first choice.
  ReduceDialog(QWidget& window, std::vector<Reducible> choices,
               const std::function<void(const runner::TestFile&)>& save);

private:
  void start();
  void present(const runner::Reduced& state);
  void end(const QString& words);

  std::vector<Reducible> choices_;
  runner::Reduced state_;
  QComboBox* kept_;
  QLabel* status_;
  QProgressBar* progress_;
  views::CodeView* test_;
  QPushButton* cancel_;
  QPushButton* save_;
  job::Job job_;
};

} // namespace lanescope::app
