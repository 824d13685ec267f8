// The test beside the output of one of its RUN lines, with what each directive matched.
#pragma once

#include "views/checks/CheckDetail.h"
#include "views/checks/Inspection.h"
#include "views/common/CodeView.h"
#include "views/common/Document.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"

class QComboBox;

namespace lanescope::views {

class ChecksPane : public Pane {
public:
  ChecksPane(Cursor& cursor, const Document& document, Inspection& inspection);

  bool applies() const override { return inspection_.report() != nullptr; }
  /// "matched", "failed", "not-reached" or "inactive"; empty for a line that is no directive.
  QString statusAt(int line) const;

private:
  void refresh() override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void addControls();
  void load();
  void showCheck();
  void showOutputLine();
  void goToStep();
  void accept(bool all);
  void goToFailure(int direction);
  const checks::Check* checkAt(int line) const;
  std::span<const checks::LineChange> changes() const;
  /// What the output has in place of the check; null if it fits, or has only new lines before it.
  const checks::LineChange* changeAt(int line) const;
  /// Of all the output's changed and new lines.
  QList<QTextEdit::ExtraSelection> shadeOutput() const;
  void showChange(const checks::LineChange& change, bool wasReached);
  /// What the attribute groups on a line stand for.
  std::vector<std::pair<QString, QString>> groupsAt(const CodeView& view, int line) const;

  const Document& document_;
  Inspection& inspection_;
  QComboBox* runs_;
  ElidedLabel* counts_;
  QToolButton* simulate_;
  QToolButton* trust_;
  QToolButton* update_;
  QToolButton* accept_;
  CodeView* test_;
  CodeView* output_;
  CheckDetail* detail_;
  /// Points into the report. Null if the RUN line got to no FileCheck.
  const checks::CheckRun* shown_ = nullptr;
  const lit::LineResult* loaded_ = nullptr;
  std::set<int> inactive_;
  bool syncing_ = false;
};

} // namespace lanescope::views
