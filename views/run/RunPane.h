// Starts a simulated run, and shows its launches, findings and output.
#pragma once

#include "views/common/Pane.h"
#include "views/run/FindingsView.h"
#include "views/run/LaunchForm.h"

class QPlainTextEdit;
class QTreeWidget;

namespace lanescope::views {

class RunPane : public Pane {
public:
  explicit RunPane(Cursor& cursor);

  bool applies() const override { return cursor_.runs()->isInUse; }
  /// Runs what the form says.
  void submit();

private:
  void refresh() override;
  void addControls();
  void listLaunches();
  void showOutput();
  void keepForComparing(bool keeps);

  LaunchForm* form_;
  QToolButton* run_;
  QToolButton* bisect_;
  QToolButton* compare_;
  QComboBox* measures_;
  QLabel* status_;
  QTreeWidget* launches_;
  FindingsView* findings_;
  QPlainTextEdit* output_;
  runs::Executions listed_;
  /// The run whose output is on show, and how much of it.
  std::pair<std::size_t, std::size_t> printed_;
};

} // namespace lanescope::views
