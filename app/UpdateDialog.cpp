#include "app/UpdateDialog.h"

#include "app/Settings.h"
#include "core/job/Slots.h"
#include "core/text/LineDiff.h"
#include "views/checks/DiffView.h"
#include "views/common/Pane.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace lanescope::app {

using enum lit::Update::Outcome;

namespace {

constexpr auto scriptsKey = "tests/scripts";

lit::Update updateOf(const input::Input& test, lit::Context context,
                     const std::filesystem::path& named) try {
  context.settings = lit::settingsFor(test, context);
  // The test's own tree knows best how its checks are written.
  return lit::updateChecks(test, context, lit::findScript(test, {}).empty() ? named : "");
} catch (const lit::ScriptError& error) {
  return {Failed, error.what()};
}

} // namespace

UpdateDialog::UpdateDialog(QWidget& window, std::vector<input::Input> tests, lit::Context context,
                           const QString& verb, Take take)
    : QDialog(&window), tests_(std::move(tests)), context_(std::move(context)),
      list_(new QTreeWidget), diff_(new views::DiffView), summary_(new QLabel),
      progress_(new QProgressBar) {
  setWindowTitle("Update Checks");
  setObjectName("Update Checks dialog");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(window.size() * 0.8);
  views::styleAsList(list_, "Updated tests");
  list_->setHeaderLabels({"Test", "Result"});
  list_->setColumnWidth(0, fontMetrics().averageCharWidth() * 50);
  summary_->setObjectName("Update summary");
  summary_->setTextFormat(Qt::PlainText);
  summary_->setWordWrap(true);
  progress_->setTextVisible(false);
  progress_->setFixedHeight(6);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  take_ = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
  take_->setObjectName("Take updates");
  scripts_ = buttons->addButton("Folder of &Scripts…", QDialogButtonBox::ActionRole);
  auto* halves = new QSplitter(Qt::Vertical);
  halves->addWidget(list_);
  halves->addWidget(diff_);
  halves->setSizes({100, 200});
  list_->setVisible(tests_.size() > 1);
  auto* column = new QVBoxLayout(this);
  for (QWidget* part : std::initializer_list<QWidget*>{summary_, progress_, halves, buttons})
    column->addWidget(part, part == halves ? 1 : 0);

  job::listen(list_, &QTreeWidget::currentItemChanged, this, &UpdateDialog::showCurrent);
  job::listen(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  job::listen(buttons, &QDialogButtonBox::accepted, this, [this, take = std::move(take)] {
    for (std::size_t i = 0; i < updates_.size(); ++i)
      if (updates_[i].outcome == Updated &&
          list_->topLevelItem(static_cast<int>(i))->checkState(0) == Qt::Checked)
        take(tests_[i], updates_[i].text);
    accept();
  });
  job::listen(scripts_, &QPushButton::clicked, this, [this] {
    if (const QString folder =
            QFileDialog::getExistingDirectory(this, "LLVM's tree, or its utils folder");
        !folder.isEmpty()) {
      saveSetting(scriptsKey, folder);
      start();
    }
  });
  start();
}

void UpdateDialog::start() {
  updates_.clear();
  list_->clear();
  job_.start([this, tests = tests_, given = context_,
              named = QSettings().value(scriptsKey).toString().toStdString()](
                 const std::stop_token& stop, const job::Job::Post& post) -> std::function<void()> {
    lit::Context context = given;
    context.stop = stop;
    for (std::size_t i = 0; i < tests.size() && !stop.stop_requested(); ++i)
      post([this, i, update = updateOf(tests[i], context, named)] { list(i, update); });
    return [this] { summarise(); };
  });
  summarise();
}

void UpdateDialog::list(std::size_t index, lit::Update update) {
  auto* row = new QTreeWidgetItem(
      list_, {QFileInfo(tests_.at(index).name).fileName(), views::oneLine(update.reason)});
  row->setToolTip(0, views::asToolTip(tests_[index].name));
  row->setToolTip(1, views::asToolTip(row->text(1)));
  if (update.outcome == Updated)
    row->setCheckState(0, Qt::Checked);
  else
    row->setForeground(1, views::Theme::current().removed);
  updates_.push_back(std::move(update));
  if (index == 0)
    list_->setCurrentItem(row);
  summarise();
}

void UpdateDialog::showCurrent() {
  const auto index = static_cast<std::size_t>(list_->currentIndex().row());
  const bool differs = index < updates_.size() && updates_[index].outcome == Updated;
  diff_->load(
      differs ? views::qt(text::lineDiff(tests_[index].text(), updates_[index].text)).remove('\r')
              : QString(),
      trace::Language::Llvm);
}

void UpdateDialog::summarise() {
  const auto updated = std::ranges::count(updates_, Updated, &lit::Update::outcome);
  progress_->setRange(0, tests_.size() > 1 ? static_cast<int>(tests_.size()) : 0);
  progress_->setValue(static_cast<int>(updates_.size()));
  progress_->setVisible(job_.busy());
  take_->setEnabled(!job_.busy() && updated > 0);
  take_->setDefault(true);
  scripts_->setVisible(std::ranges::count(updates_, ScriptNotFound, &lit::Update::outcome) > 0);
  if (job_.busy())
    summary_->setText("Running the script on a copy…");
  else if (tests_.size() == 1)
    summary_->setText((updated > 0 ? "On a copy, " : "The test is left as it was: ") +
                      views::oneLine(updates_.at(0).reason) + '.');
  else
    summary_->setText(QString("On copies, %1 of %2 now pass. The others are left as they were.")
                          .arg(updated)
                          .arg(views::counted(std::ssize(tests_), "failing test")));
}

} // namespace lanescope::app
