#include "views/checks/TestsPane.h"

#include "core/job/Slots.h"
#include "views/checks/Inspection.h"
#include "views/common/Text.h"

#include <QComboBox>
#include <QDir>
#include <QHeaderView>
#include <QLineEdit>
#include <QProgressBar>
#include <QToolButton>
#include <QTreeWidget>

namespace lanescope::views {
namespace {

enum TestColumn : std::uint8_t { VerdictColumn, Name, Why };
constexpr int commandsRole = Qt::UserRole;
constexpr int verdictRole = Qt::UserRole + 1;

} // namespace

TestsPane::TestsPane(Cursor& cursor)
    : Pane(cursor, "Tests"), verdicts_(new QComboBox), search_(makeSearchField("Name or pass")),
      counts_(new ElidedLabel("Test counts", QPalette::PlaceholderText)),
      progress_(new QProgressBar),
      cancel_(makeButton("Cancel tests", "Stop, and keep the verdicts so far")),
      trust_(makeButton("Trust folder…",
                        "Let these tests run as they are written, with their suite's settings")),
      update_(makeButton(
          "Update failing…",
          "Run the scripts that wrote the failing tests' checks on copies, and show the diffs")),
      list_(new QTreeWidget) {
  verdicts_->setObjectName("Verdict");
  verdicts_->setAccessibleName("Verdict");
  verdicts_->addItem("All verdicts");
  for (int verdict = static_cast<int>(lit::TestVerdict::Fail); verdict >= 0; --verdict)
    verdicts_->addItem(qt(nameOf(static_cast<lit::TestVerdict>(verdict))), verdict);
  progress_->setFixedSize(110, 8);
  progress_->setTextVisible(false);
  QToolButton* again = makeButton("Run again", "Run all these tests again");
  QHBoxLayout* header = addHeader();
  header->addWidget(verdicts_);
  header->addWidget(search_);
  header->addWidget(counts_, 1);
  for (QWidget* control :
       std::initializer_list<QWidget*>{progress_, cancel_, again, update_, trust_})
    header->addWidget(control);
  styleAsList(list_, "Test list");
  list_->setHeaderLabels({"Verdict", "Test", "Why"});
  list_->setColumnWidth(VerdictColumn, fontMetrics().horizontalAdvance("UNSUPPORTED") + 20);
  list_->setColumnWidth(Name, fontMetrics().averageCharWidth() * 56);
  addBody(list_);

  const auto filterAll = [this] {
    for (QTreeWidgetItem* row : rows_)
      filter(*row);
  };
  job::listen(verdicts_, &QComboBox::currentIndexChanged, this, filterAll);
  job::listen(search_, &QLineEdit::textChanged, this, filterAll);
  job::listen(again, &QToolButton::clicked, this, &TestsPane::rerunRequested);
  job::listen(trust_, &QToolButton::clicked, this, &TestsPane::trustRequested);
  job::listen(update_, &QToolButton::clicked, this, [this] {
    QStringList failing;
    for (const QTreeWidgetItem* row : rows_)
      if (!row->isHidden() &&
          row->data(VerdictColumn, verdictRole) == static_cast<int>(lit::TestVerdict::Fail))
        failing << QDir(folder_).filePath(row->text(Name));
    Q_EMIT updateRequested(failing);
  });
  job::listen(cancel_, &QToolButton::clicked, this, [this] {
    job_.cancel();
    count("cancelled");
  });
  job::listen(list_, &QTreeWidget::itemSelectionChanged, this, [this] {
    if (const QTreeWidgetItem* row = list_->selectedItems().value(0))
      Q_EMIT testChosen(QDir(folder_).filePath(row->text(Name)));
  });
}

void TestsPane::run(const QString& folder, const lit::Context& given) {
  folder_ = folder;
  list({});
  trust_->setVisible(!given.trusted);
  job_.start([this, folder, given](const std::stop_token& stop,
                                   const job::Job::Post& post) -> std::function<void()> {
    lit::Context context = given;
    context.stop = stop;
    context.goesOn = false;
    QString ending;
    try {
      const std::vector<lit::FoundTest> tests = lit::findTests(folder.toStdString(), context);
      post([this, tests] { list(tests); });
      ending = tests.empty() ? "there are no tests in this folder" : "";
      lit::runTests(
          tests, context, std::thread::hardware_concurrency(),
          [&](std::size_t index, const input::Input&, lit::TestResult result) {
            QString commands;
            for (const lit::LineResult& run : result.runs)
              commands += qt(run.command) + '\n';
            const lit::TestVerdict verdict = result.verdict;
            post([this, index, verdict, commands, why = Report(std::move(result)).summary()] {
              QTreeWidgetItem& row = *rows_.at(index);
              row.setData(Name, commandsRole, commands);
              judge(row, verdict, why);
              progress_->setValue(progress_->value() + 1);
              count();
            });
          });
    } catch (const lit::ScriptError& error) {
      ending = qt(error.what()).simplified();
    }
    return [this, ending] { count(ending); };
  });
  count();
  Q_EMIT appliesChanged();
}

void TestsPane::judge(QTreeWidgetItem& row, lit::TestVerdict verdict, const QString& why) {
  if (const QVariant old = row.data(VerdictColumn, verdictRole); old.isValid())
    --tally_[static_cast<lit::TestVerdict>(old.toInt())];
  row.setData(VerdictColumn, verdictRole, static_cast<int>(verdict));
  ++tally_[verdict];
  std::erase_if(tally_, [](const auto& each) { return each.second == 0; });
  row.setText(VerdictColumn, qt(nameOf(verdict)));
  row.setForeground(VerdictColumn, colourOf(verdict));
  row.setText(Why, why);
  row.setToolTip(Why, asToolTip(why));
  if (!row.isSelected()) // A test that was just mended stays in sight.
    filter(row);
}

void TestsPane::correct(const QString& file, const Report& report) {
  const QString name = QDir(folder_).relativeFilePath(file);
  for (QTreeWidgetItem* row : rows_)
    if (row->text(Name) == name) {
      judge(*row, report.result.verdict, report.summary());
      count();
    }
}

void TestsPane::list(const std::vector<lit::FoundTest>& tests) {
  const QSignalBlocker quiet(list_);
  list_->clear();
  rows_.clear();
  tally_.clear();
  for (const lit::FoundTest& test : tests) {
    rows_.push_back(
        new QTreeWidgetItem(list_, {"", QDir(folder_).relativeFilePath(qt(test.file.string()))}));
    filter(*rows_.back());
  }
  progress_->setRange(0, static_cast<int>(tests.size()));
  progress_->setValue(0);
}

void TestsPane::filter(QTreeWidgetItem& row) const {
  row.setHidden((verdicts_->currentIndex() > 0 &&
                 row.data(VerdictColumn, verdictRole) != verdicts_->currentData()) ||
                !(row.text(Name) + '\n' + row.data(Name, commandsRole).toString())
                     .contains(search_->text(), Qt::CaseInsensitive));
}

void TestsPane::count(const QString& ending) {
  QStringList parts;
  for (const auto& [verdict, number] : tally_)
    parts.prepend(QString("%1 %2").arg(number).arg(qt(nameOf(verdict))));
  counts_->setText((ending.isEmpty() ? parts : parts << ending).join(" · "));
  progress_->setVisible(running());
  cancel_->setVisible(running());
  update_->setVisible(!running() && tally_.contains(lit::TestVerdict::Fail));
}

} // namespace lanescope::views
