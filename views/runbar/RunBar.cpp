#include "views/runbar/RunBar.h"

#include "core/explain/Advice.h"
#include "core/job/Slots.h"
#include "core/sandbox/Shell.h"
#include "core/target/Target.h"
#include "views/common/Pane.h"
#include "views/common/Text.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QLineEdit>
#include <QStandardItemModel>
#include <QToolButton>

namespace lanescope::views {
namespace {

/// The list spells each choice out; closed, the box shows only which one it is.
class BriefBox : public QComboBox {
  void initStyleOption(QStyleOptionComboBox* option) const override {
    QComboBox::initStyleOption(option);
    option->currentText = option->currentText.section(':', 0, 0);
  }
};

void prepare(QComboBox* box, const QString& name, const QString& tip, int characters) {
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setToolTip(tip);
  box->setInsertPolicy(QComboBox::NoInsert);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(characters);
  box->setMaxVisibleItems(20);
}

void setText(QComboBox* box, const QString& text) {
  box->setCurrentIndex(box->findText(text));
  box->setEditText(text);
  box->lineEdit()->setCursorPosition(0);
}

void setChoices(QComboBox* box, const QStringList& choices) {
  QStringList present;
  for (int i = 0; i < box->count(); ++i)
    present << box->itemText(i);
  if (present == choices)
    return;
  const QString text = box->currentText();
  box->clear();
  box->addItems(choices);
  box->view()->setMinimumWidth(
      std::min(box->view()->sizeHintForColumn(0) + 30, box->window()->width() * 2 / 3));
  setText(box, text);
}

QString joined(const std::vector<std::string>& words) {
  QStringList quoted;
  for (const std::string& word : words)
    quoted << qt(sandbox::quote(word));
  return quoted.join(' ');
}

} // namespace

RunBar::RunBar(Preferences& preferences)
    : runLine_(new BriefBox), chunk_(new BriefBox), pipeline_(new PipelineBox),
      triple_(new QComboBox), cpu_(new QComboBox), flags_(new QLineEdit),
      lower_(makeToggle("Lower", "Go on to assembly")), toolchain_(new ToolchainBox(preferences)) {
  triple_->setEditable(true);
  cpu_->setEditable(true);
  prepare(runLine_, "RUN line", "Which of the file's RUN lines to step", 5);
  prepare(chunk_, "Chunk", "Which part of the split input to step", 7);
  chunk_->hide();
  prepare(pipeline_, "Pipeline", "The pipeline, as for opt or mlir-opt. Enter runs it (Ctrl+L)",
          14);
  prepare(triple_, "Triple", "The target triple, as for opt -mtriple=", 14);
  prepare(cpu_, "CPU", "The CPU, as for opt -mcpu=", 6);
  for (const std::string& triple : target::commonTriples())
    triple_->addItem(qt(triple));
  pipeline_->lineEdit()->setPlaceholderText("Choose or type a pipeline");
  triple_->lineEdit()->setPlaceholderText("triple");
  cpu_->lineEdit()->setPlaceholderText("CPU");
  flags_->setObjectName("Flags");
  flags_->setAccessibleName("Further flags");
  flags_->setPlaceholderText("more flags");
  flags_->setToolTip(
      "Further flags for the tool, such as -mattr=+wavefrontsize64 or -inline-threshold=0");

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(2, 0, 2, 0);
  row->setSpacing(4);
  row->addWidget(runLine_);
  row->addWidget(chunk_);
  row->addWidget(pipeline_, 3);
  row->addWidget(triple_);
  row->addWidget(cpu_);
  row->addWidget(flags_, 1);
  row->addWidget(lower_);
  row->addWidget(toolchain_);
  job::listen(toolchain_, &ToolchainBox::chosen, this,
              [this](const toolchain::Toolchain& toolchain) {
                plan::Request request = request_;
                request.toolchain = toolchain;
                Q_EMIT requested(request);
              });

  job::listen(runLine_, &QComboBox::activated, this, &RunBar::chooseRunLine);
  job::listen(chunk_, &QComboBox::activated, this, [this](int index) {
    plan::Request request = request_;
    request.chunk = index + 1;
    Q_EMIT requested(request);
  });
  job::listen(lower_, &QToolButton::clicked, this, [this](bool on) {
    plan::Request request = request_;
    request.lower = on;
    Q_EMIT requested(request);
  });
  for (QComboBox* box : std::initializer_list<QComboBox*>{pipeline_, triple_, cpu_}) {
    job::listen(box, &QComboBox::activated, this, &RunBar::apply);
    job::listen(box->lineEdit(), &QLineEdit::returnPressed, this, &RunBar::apply);
  }
  job::listen(flags_, &QLineEdit::returnPressed, this, &RunBar::apply);
  job::listen(&catalog_, &runner::Catalog::ready, this,
              [this](const QStringList& passes, const QStringList& cpus) {
                pipeline_->setPassNames(passes);
                setChoices(cpu_, cpus);
              });
}

void RunBar::focusPipeline() {
  pipeline_->setFocus();
  pipeline_->lineEdit()->selectAll();
}

void RunBar::listRunLines(std::span<const lit::RunLine> runs) {
  runLine_->clear();
  const bool carried = !runs.empty() && runs.front().carried;
  runLine_->addItem(QString(carried ? "None" : "No RUN") + ":  only what is chosen here");
  runLine_->setMinimumContentsLength(carried ? 9 : 5);
  const auto* items = qobject_cast<QStandardItemModel*>(runLine_->model());
  runLine_->setItemData(0, QPoint());
  for (int number = 1; const lit::RunLine& run : runs) {
    const QString name = (run.carried ? "Command " : "RUN ") + QString::number(number);
    if (const auto [first, end] = run.chain(); end - first > 1)
      runLine_->addItem(name + ":  " + counted(static_cast<std::int64_t>(end - first), "stage") +
                            " as one timeline",
                        QPoint(number, plan::Request::allStages));
    for (std::size_t stage = 0; stage < std::max<std::size_t>(run.compiles.size(), 1); ++stage) {
      const QString what =
          run.compiles.empty()
              ? oneLine(run.obstacle)
              : oneLine(run.compiles[stage].invocation.command({})).replace("opt -S", "opt");
      runLine_->addItem(name + (run.compiles.size() > 1 ? QString(".%1").arg(stage + 1) : "") +
                            ":  " + what,
                        QPoint(number, static_cast<int>(stage) + 1));
      QStandardItem* item = items->item(runLine_->count() - 1);
      item->setEnabled(!run.compiles.empty());
      item->setToolTip(asToolTip(QString("line %1: %2").arg(run.line).arg(qt(run.command))));
    }
    ++number;
  }
  runLine_->setVisible(!runs.empty());
  runLine_->view()->setMinimumWidth(
      std::min(runLine_->view()->sizeHintForColumn(0) + 50, window()->width() * 2 / 3));
}

void RunBar::present(std::span<const lit::RunLine> runs, const plan::Request& request,
                     const plan::Plan& plan) {
  request_ = request;
  running_ = plan.invocation;
  showsText_ = !plan.shown.empty();
  QStringList stages;
  if (!plan.sequel.empty()) {
    stages << oneLine(running_.command({}));
    for (const plan::Plan& later : plan.sequel)
      stages << oneLine(later.invocation.command({}));
    running_.passes.reset();
  }
  listRunLines(runs);
  runLine_->setCurrentIndex(runLine_->findData(
      QPoint(plan.runLine, stages.isEmpty() ? plan.stage : plan::Request::allStages)));
  setText(pipeline_, qt(running_.passes.value_or("")));
  setText(triple_, qt(running_.triple.value_or("")));
  setText(cpu_, qt(running_.cpu.value_or("")));
  // An MLIR module names its own target.
  const bool mlir = running_.tool == plan::Tool::MlirOpt;
  for (QComboBox* box : {triple_, cpu_})
    box->setVisible(!mlir || running_.triple || running_.cpu);
  lower_->setVisible(running_.tool != plan::Tool::Llc);
  toolchain_->setToolchain(request.toolchain);
  pipeline_->lineEdit()->setPlaceholderText(!stages.isEmpty() ? stages.join(" | ")
                                            : running_.doesWork() && !running_.passes
                                                ? oneLine(running_.command({}))
                                                : "Choose or type a pipeline");
  lower_->setChecked(plan.lowering != plan::Lowering::None);
  const plan::Invocation further{.features = request.overrides.features,
                                 .flags = request.overrides.flags};
  flags_->setText(joined(further.arguments()));
}

void RunBar::setRecorded(bool recorded, bool lacksTarget) {
  for (QWidget* control : std::initializer_list<QWidget*>{pipeline_, triple_, cpu_, flags_, lower_})
    control->setEnabled((!recorded && !showsText_) ||
                        (lacksTarget && (control == triple_ || control == cpu_)));
  if (recorded || showsText_)
    pipeline_->lineEdit()->setPlaceholderText(recorded ? "The record of a run"
                                                       : "No pass can run on this");
}

void RunBar::setChunks(const std::vector<trace::Chunk>& chunks) {
  chunk_->clear();
  for (const trace::Chunk& chunk : chunks)
    chunk_->addItem(QString("Chunk %1:  %2, line %3")
                        .arg(QString::number(chunk_->count() + 1),
                             chunk.title.empty() ? "no name" : oneLine(chunk.title),
                             QString::number(chunk.line)));
  chunk_->setCurrentIndex(std::min(std::max(request_.chunk, 1), chunk_->count()) - 1);
  chunk_->setVisible(!chunks.empty());
  chunk_->view()->setMinimumWidth(chunk_->view()->sizeHintForColumn(0) + 50);
}

void RunBar::setModuleTriple(const QString& triple) {
  triple_->lineEdit()->setPlaceholderText(triple.isEmpty() ? "triple" : triple);
  catalog_.request(running_.tool, triple);
  QStringList pipelines;
  for (const std::string& pipeline : running_.tool == plan::Tool::MlirOpt
                                         ? explain::suggestMlirPipelines()
                                         : explain::suggestPipelines(triple.toStdString()))
    pipelines << qt(pipeline);
  setChoices(pipeline_, pipelines);
}

void RunBar::chooseRunLine(int index) {
  plan::Request request = request_;
  const QPoint choice = runLine_->itemData(index).toPoint();
  request.runLine = choice.x();
  request.stage = choice.y();
  request.overrides = {.flags = request_.overrides.flags};
  request.chunk = 0;
  Q_EMIT requested(request);
}

void RunBar::apply() {
  plan::Request request = request_;
  plan::Invocation& overrides = request.overrides;
  const auto take = [](const QComboBox* box, const std::optional<std::string>& running,
                       std::optional<std::string>& into) {
    const std::string text = box->currentText().trimmed().toStdString();
    const bool edited = text != running.value_or("");
    if (edited)
      into = text;
    return edited;
  };
  take(pipeline_, running_.passes, overrides.passes);
  const bool newCpu = take(cpu_, running_.cpu, overrides.cpu);
  // A CPU means nothing to another architecture.
  if (take(triple_, running_.triple, overrides.triple) && !newCpu &&
      triple_->currentText().section('-', 0, 0) !=
          triple_->lineEdit()->placeholderText().section('-', 0, 0))
    overrides.cpu = "";

  const auto stages = sandbox::splitStages(flags_->text().toStdString());
  overrides.features.reset();
  overrides.flags.clear();
  // Text that is not one command goes to opt whole, and opt says what is wrong with it.
  if (stages && stages->size() == 1)
    overrides.overrideWith(plan::Invocation::parse(stages->front().words));
  else
    overrides.flags = {flags_->text().toStdString()};
  if (overrides != request_.overrides)
    Q_EMIT requested(request);
}

} // namespace lanescope::views
