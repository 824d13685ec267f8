#include "views/run/RunPane.h"

#include "core/job/Slots.h"
#include "views/common/ElidedLabel.h"
#include "views/common/Icons.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"
#include "views/waves/Figures.h"
#include "views/waves/LanesLook.h"

#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>
#include <QTreeWidget>

namespace lanescope::views {
namespace {

constexpr int runRole = Qt::UserRole;
constexpr int launchRole = Qt::UserRole + 1;

/// It asks for just the room that its widget wants, and scrolls in less.
class SnugArea : public QScrollArea {
public:
  explicit SnugArea(QWidget* inside) {
    setWidget(inside);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  }

  QSize sizeHint() const override { return widget()->sizeHint(); }
  QSize minimumSizeHint() const override {
    return {0, std::min(sizeHint().height(), 4 * fontMetrics().height())};
  }

protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    if (event->type() == QEvent::LayoutRequest)
      updateGeometry();
    return QScrollArea::eventFilter(watched, event);
  }
};

} // namespace

RunPane::RunPane(Cursor& cursor)
    : Pane(cursor, "Run"), form_(new LaunchForm(cursor)),
      run_(makeButton("Run", "Run it in the simulator, at the step on show (F5)", "run")),
      bisect_(makeButton("Bisect", "Find the first step after which it does something else")),
      compare_(makeToggle(
          "Compare", "Keep this launch, to set beside another, another step or the next edit")),
      measures_(new QComboBox),
      status_(new ElidedLabel("Simulation status", QPalette::PlaceholderText)),
      launches_(new QTreeWidget), findings_(new FindingsView(cursor)), output_(new QPlainTextEdit) {
  addControls();
  styleAsList(launches_, "Launches");
  QStringList headings{"Launch"};
  for (const Figure& figure : figures())
    if (figure.heading)
      headings << figure.heading;
  launches_->setHeaderLabels(headings);
  launches_->setFont(scaledFont(0.92));
  launches_->header()->setStretchLastSection(false);
  launches_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  launches_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  output_->setObjectName("Program output");
  output_->setAccessibleName("Program output");
  output_->setReadOnly(true);
  output_->setFrameShape(QFrame::NoFrame);
  output_->setLineWrapMode(QPlainTextEdit::NoWrap);
  output_->setPlaceholderText("Nothing printed");
  status_->setContentsMargins(8, 3, 8, 3);
  addBody(new SnugArea(form_), 0);
  addBody(launches_, 0);
  addBody(status_, 0);
  addBody(findings_, 3);
  addBody(output_, 1);
  for (QWidget* part : std::initializer_list<QWidget*>{findings_, output_})
    part->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  setFocusProxy(launches_);

  Runs& runs = cursor.runs();
  for (const auto signal : {&Runs::listed, &Runs::chosen, &Runs::profiled})
    job::listen(&runs, signal, this, &RunPane::invalidate);
  job::listen(&cursor, &Cursor::recoloured, this, &RunPane::invalidate);
  job::listen(form_, &LaunchForm::submitted, this, &RunPane::submit);
  job::listen(launches_, &QTreeWidget::currentItemChanged, this,
              [&runs](const QTreeWidgetItem* row) {
                if (row && row->data(0, launchRole).isValid())
                  runs.choose({row->data(0, runRole).toULongLong(),
                               row->data(0, launchRole).toULongLong()});
              });
}

void RunPane::addControls() {
  Runs& runs = cursor_.runs();
  run_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  run_->setAutoRaise(false);
  QHBoxLayout* first = addHeader();
  first->addWidget(run_);
  first->addWidget(form_->chooser(), 1);
  first->addWidget(bisect_);
  measures_->setObjectName("Colour by what ran");
  measures_->setAccessibleName("Colour by what ran");
  measures_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  measures_->addItem("Colour code by…");
  for (const runs::MeasureText& each : runs::measures()) {
    measures_->addItem(each.name);
    measures_->setItemData(measures_->count() - 1, each.meaning, Qt::ToolTipRole);
  }
  QHBoxLayout* second = addHeader();
  second->addWidget(measures_, 1);
  second->addWidget(compare_);
  job::listen(run_, &QToolButton::clicked, this,
              [this, &runs] { runs->activity.isEmpty() ? submit() : Q_EMIT runs.stopRequested(); });
  job::listen(bisect_, &QToolButton::clicked, &runs, &Runs::bisectRequested);
  job::listen(compare_, &QToolButton::clicked, this, &RunPane::keepForComparing);
  job::listen(measures_, &QComboBox::activated, this, [this](int index) {
    cursor_.setColouring(index == 0 ? Colouring{Colouring::Kind::Divergence, {}}
                                    : Colouring::by(runs::measures()[index - 1].measure));
  });
}

void RunPane::submit() try { form_->submit(); } catch (const std::runtime_error& error) {
  cursor_.runs().change([&](RunsState& state) { state.failure = error.what(); }, {&Runs::listed});
}

void RunPane::keepForComparing(bool keeps) {
  cursor_.runs().change(
      [&](RunsState& state) {
        state.kept.reset();
        if (keeps && state.profile)
          state.kept = {nameOfKernel(cursor_, state.profile->launch().kernel) +
                            QString("\nstep %1").arg(state.profile->step().value),
                        state.profile, state.history};
      },
      {&Runs::listed});
}

void RunPane::listLaunches() {
  constexpr std::size_t mostListed = 500;
  constexpr int mostInSight = 6;
  const Runs& runs = cursor_.runs();
  const QSignalBlocker quiet(launches_);
  const auto fill = [this](QTreeWidgetItem& row, const runs::Launch& launch,
                           trace::StepIndex step) {
    QStringList tip{describe(launch.shape), QString("Simulated at step %1").arg(step.value)};
    for (int column = 0; const Figure& figure : figures()) {
      tip << QString("%1: %2").arg(figure.name, figure.spell(launch));
      if (const auto amount = figure.of(launch); figure.heading) {
        row.setText(++column, amount && *figure.unit == 0
                                  ? compactNumber(static_cast<std::int64_t>(*amount))
                                  : figure.spell(launch));
        row.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
      }
    }
    row.setIcon(0, launch.findings.empty() ? QIcon() : icon("error", &Theme::removed));
    for (int column = 0; column < launches_->columnCount(); ++column)
      row.setToolTip(column, asToolTip(tip.join('\n')));
  };
  if (std::exchange(listed_, runs->executions) != runs->executions) {
    launches_->clear();
    for (std::size_t run = listed_.size(); run-- > 0;) {
      const runs::Execution& execution = *listed_[run];
      if (listed_.size() > 1) {
        auto* title = new QTreeWidgetItem(
            launches_, {QString("Run %1, at step %2").arg(run + 1).arg(execution.step.value)});
        title->setFlags({});
        title->setFirstColumnSpanned(true);
      }
      for (std::size_t index = 0, shown = 0; index < execution.launches.size(); ++index)
        if (const runs::Launch& launch = execution.launches[index];
            shown < mostListed || (shown < 2 * mostListed && !launch.findings.empty())) {
          auto* row = new QTreeWidgetItem(
              launches_, {QString::number(index + 1) + ' ' + nameOfKernel(cursor_, launch.kernel)});
          row->setData(0, runRole, qulonglong{run});
          row->setData(0, launchRole, qulonglong{index});
          fill(*row, launch, execution.step);
          ++shown;
        }
    }
  }
  for (int i = 0; i < launches_->topLevelItemCount(); ++i)
    if (QTreeWidgetItem* row = launches_->topLevelItem(i);
        row->data(0, launchRole).isValid() &&
        runs->chosen ==
            LaunchId{row->data(0, runRole).toULongLong(), row->data(0, launchRole).toULongLong()})
      launches_->setCurrentItem(row);
  launches_->setFixedHeight(launches_->header()->sizeHint().height() +
                            std::clamp(launches_->topLevelItemCount(), 1, mostInSight) *
                                std::max(launches_->sizeHintForRow(0), fontMetrics().height()) +
                            2);
}

void RunPane::showOutput() {
  const Runs& runs = cursor_.runs();
  const std::size_t run = runs->chosen.value_or(LaunchId{runs->executions.size() - 1}).run;
  static const std::string none;
  const std::string& text = run < runs->executions.size() ? runs->executions[run]->output : none;
  output_->setFont(codeFont());
  if (std::exchange(printed_, {run, text.size()}) == std::pair(run, text.size()) &&
      !runs->executions.empty())
    return;
  output_->setPlainText(qt(text));
  if (!runs->activity.isEmpty())
    output_->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
}

void RunPane::refresh() {
  const Runs& runs = cursor_.runs();
  const bool isBusy = !runs->activity.isEmpty();
  run_->setText(isBusy ? "Stop" : "Run");
  run_->setIcon(icon(isBusy ? "pause" : "run"));
  bisect_->setEnabled(!isBusy && runs->chosen.has_value());
  compare_->setEnabled(runs.profile() || runs->kept);
  compare_->setChecked(runs->kept.has_value());
  const auto measure = cursor_.colouring().measure;
  measures_->setCurrentIndex(measure ? static_cast<int>(*measure) + 1 : 0);
  listLaunches();
  findings_->refresh();
  findings_->setVisible(findings_->hasNews());
  showOutput();
  status_->setText(
      isBusy                     ? runs->activity
      : runs->executions.empty() ? "F5 runs it in the simulator"
      : !runs.profile()
          ? (runs->isProfileStale ? "Simulating at this step…" : "Simulated")
          : QString("Simulated at step %1: %2")
                    .arg(runs.profile()->step().value)
                    .arg(runs.profile()->launch().findings.empty()
                             ? "no findings"
                             : counted(std::ssize(runs.profile()->launch().findings), "finding")) +
                (runs->executions[runs->chosen.value_or(LaunchId()).run]->launches.size() > 1
                     ? " in this launch"
                     : ""));
}

} // namespace lanescope::views
