// Runs the update scripts of some tests on copies, and shows what each would change. Nothing is
// written here: the owner is handed the new texts if the user takes them.
#pragma once

#include "core/job/Job.h"
#include "core/lit/Update.h"

#include <QDialog>

class QLabel;
class QProgressBar;
class QTreeWidget;

namespace lanescope::views {
class DiffView;
} // namespace lanescope::views

namespace lanescope::app {

/// Deletes itself when it is closed.
class UpdateDialog : public QDialog {
public:
  using Take = std::function<void(const input::Input& test, const std::string& text)>;

  /// `context` has the user's own settings, and must be trusted.
  UpdateDialog(QWidget& window, std::vector<input::Input> tests, lit::Context context,
               const QString& verb, Take take);

private:
  void start();
  void list(std::size_t index, lit::Update update);
  void showCurrent();
  void summarise();

  std::vector<input::Input> tests_;
  lit::Context context_;
  /// Of the first so many.
  std::vector<lit::Update> updates_;
  QTreeWidget* list_;
  views::DiffView* diff_;
  QLabel* summary_;
  QProgressBar* progress_;
  QPushButton* scripts_;
  QPushButton* take_;
  job::Job job_;
};

} // namespace lanescope::app
