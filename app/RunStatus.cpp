#include "app/RunStatus.h"

#include "core/job/Slots.h"
#include "views/common/Pane.h"
#include "views/common/Text.h"
#include "views/common/Theme.h"

#include <QClipboard>
#include <QGuiApplication>

namespace lanescope::app {

using namespace views;

RunStatus::RunStatus(Session& session)
    : session_(session), command_(new ElidedLabel("Command", QPalette::PlaceholderText)),
      state_(new ElidedLabel("Run state")), busy_(new QProgressBar),
      cancel_(makeButton("Cancel", "Stop the run, and keep its steps so far")) {
  QToolButton* copy =
      makeButton("Copy command", "Copy the command that gives the same module", "copy");
  setSizeGripEnabled(false);
  command_->setFont(codeFont());
  state_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  state_->setContentsMargins(8, 0, 6, 0);
  state_->setMaximumWidth(fontMetrics().averageCharWidth() * 70);
  busy_->setRange(0, 0); // How many passes a pipeline will run is not known until it ends.
  busy_->setFixedSize(70, 8);
  cancel_->setAutoRaise(false);
  addWidget(copy);
  addWidget(command_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{state_, busy_, cancel_})
    addPermanentWidget(widget);

  job::listen(copy, &QToolButton::clicked, this, &RunStatus::copyCommand);
  job::listen(cancel_, &QToolButton::clicked, &session, &Session::cancel);
  job::listen(&session, &Session::progressed, this, &RunStatus::update);
  job::listen(&session, &Session::preparing, this, [this] {
    clock_.start();
    state_->setText(session_.input().isGpuSource() ? "running clang" : "preparing");
    state_->setMinimumWidth(state_->sizeHint().width());
    busy_->show();
    cancel_->show();
  });
  job::listen(&session, &Session::started, this, [this] {
    const trace::Trace& trace = *session_.run()->trace();
    std::int64_t off = std::ssize(session_.document().skips());
    if (session_.input().isRecord())
      for (trace::StepIndex step(0); step.value < trace.stepCount(); ++step.value)
        off += trace.step(step).skipped ? 1 : 0;
    const std::string& command = trace.origin().command;
    const std::size_t held = command.find('\n'); // Where the module follows, which Copy takes too.
    const QString caveat = off > 0 ? "  # but for " + counted(off, "step") + " switched off"
                           : session_.document().modified() && held == std::string::npos
                               ? "  # once the edits are saved"
                               : "";
    command_->setText(oneLine(command.substr(0, held)) + caveat);
    update();
  });
}

void RunStatus::copyCommand() const {
  if (const runner::Run* run = session_.run())
    QGuiApplication::clipboard()->setText(qt(run->trace()->origin().command));
}

void RunStatus::update() {
  const trace::Trace& trace = *session_.run()->trace();
  const QString steps =
      counted(std::max<std::int64_t>(static_cast<std::int64_t>(trace.stepCount()) - 1, 0), "step");
  switch (trace.outcome()) {
  case trace::Outcome::Running:
    if (const auto& running = trace.running())
      state_->setText(steps + ", running " + qt(trace.string(running->pass)));
    else
      state_->setText(trace.stepCount() == 0 ? "reading the module" : steps + ", running");
    break;
  case trace::Outcome::Finished:
    state_->setText(session_.input().isRecord()
                        ? steps
                        : steps + " in " + duration(static_cast<double>(clock_.elapsed()) / 1000));
    break;
  case trace::Outcome::Cancelled:
    state_->setText("cancelled after " + steps);
    break;
  case trace::Outcome::Failed:
  case trace::Outcome::Crashed:
    state_->setText(
        (trace.outcome() == trace::Outcome::Failed ? "failed after " : "crashed after ") + steps);
  }
  state_->setMinimumWidth(std::min(state_->sizeHint().width(), state_->maximumWidth()));
  busy_->setVisible(session_.running());
  cancel_->setVisible(session_.running());
}

} // namespace lanescope::app
