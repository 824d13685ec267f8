// A folder of tests with their verdicts, run in parallel.
#pragma once

#include "core/job/Job.h"
#include "core/lit/Test.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Pane.h"

class QComboBox;
class QProgressBar;
class QTreeWidget;
class QTreeWidgetItem;

namespace lanescope::views {

struct Report;

class TestsPane : public Pane {
  Q_OBJECT

public:
  explicit TestsPane(Cursor& cursor);

  bool applies() const override { return !folder_.isEmpty(); }
  const QString& folder() const { return folder_; }
  bool running() const { return job_.busy(); }
  void run(const QString& folder, const lit::Context& context);
  /// Gives the file's row, if it has one, the verdict of a later run.
  void correct(const QString& file, const Report& report);

Q_SIGNALS:
  void testChosen(const QString& file);
  void rerunRequested();
  void trustRequested();
  void updateRequested(const QStringList& failing);

private:
  void refresh() override {}
  void list(const std::vector<lit::FoundTest>& tests);
  void judge(QTreeWidgetItem& row, lit::TestVerdict verdict, const QString& why);
  void filter(QTreeWidgetItem& row) const;
  void count(const QString& ending = {});

  QString folder_;
  QComboBox* verdicts_;
  QLineEdit* search_;
  ElidedLabel* counts_;
  QProgressBar* progress_;
  QToolButton* cancel_;
  QToolButton* trust_;
  QToolButton* update_;
  QTreeWidget* list_;
  std::vector<QTreeWidgetItem*> rows_;
  std::map<lit::TestVerdict, int> tally_;
  job::Job job_;
};

} // namespace lanescope::views
