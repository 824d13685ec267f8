#include "app/Session.h"

#include "core/text/Names.h"
#include "views/shared/Text.h"

#include <QFileInfo>
#include <QScopedValueRollback>

namespace lanescope::app {

using namespace std::chrono_literals;
using namespace trace;

Session::Session(views::Cursor& cursor) : cursor_(cursor) {
  publishSoon_.setSingleShot(true);
  publishSoon_.setInterval(60ms);
  connect(&publishSoon_, &QTimer::timeout, this, &Session::publish);
  // An editor saves in several moves, and often by putting a new file in the old one's place. So
  // the folder is watched too, and the file is read once things are quiet.
  reloadSoon_.setSingleShot(true);
  reloadSoon_.setInterval(120ms);
  connect(&reloadSoon_, &QTimer::timeout, this, &Session::reloadIfChanged);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &reloadSoon_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (watcher_.files().isEmpty())
      reloadSoon_.start();
  });
  connect(&cursor, &views::Cursor::moved, this, [this] {
    if (!publishing_)
      wanted_.reset();
  });
}

std::optional<input::Input> Session::read(const QString& file) {
  auto result = input::read(file);
  if (const auto* error = std::get_if<input::ReadError>(&result)) {
    Q_EMIT refused(error->message);
    return std::nullopt;
  }
  return std::get<input::Input>(std::move(result));
}

void Session::adopt(input::Input input) {
  input_ = std::move(input);
  runLines_ = lit::findRunLines(input_.text());
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
    watcher_.removePaths(watched);
  if (QFileInfo(input_.path).isFile())
    watcher_.addPaths({input_.path, QFileInfo(input_.path).path()});
}

void Session::open(const QString& file, const lit::Request& request, const Position& position) {
  if (auto input = read(file))
    open(std::move(*input), request, position);
}

void Session::open(input::Input input, const lit::Request& request, const Position& position) {
  adopt(std::move(input));
  cursor_.setTrace(std::make_shared<Trace>(), StepIndex(0));
  Q_EMIT opened();
  start(request, position);
}

void Session::run(const lit::Request& request) {
  start(request, {});
}

void Session::rerun(const lit::Request& request) {
  start(request, wanted_.value_or(Position{cursor_.step()}));
}

void Session::reload() {
  auto input = input_.path.isEmpty() ? input_ : read(input_.name);
  if (!run_ || !input)
    return;
  adopt(std::move(*input));
  rerun(request_);
}

void Session::reloadIfChanged() {
  auto input = QFileInfo(input_.path).isFile() ? read(input_.name) : std::nullopt;
  if (!input)
    return;
  const bool changed = input->bytes != input_.bytes;
  adopt(std::move(*input));
  if (changed)
    rerun(request_);
}

void Session::cancel() {
  if (running())
    run_->cancel();
}

void Session::start(lit::Request request, Position position) {
  const std::string path = input_.path.toStdString();
  auto planned = lit::makePlan(runLines_, request, path);
  QString refusal;
  if (const auto* error = std::get_if<lit::PlanError>(&planned)) {
    refusal = views::oneLine(error->message);
    request.runLine = lit::Request::noRunLine;
    planned = lit::makePlan(runLines_, request, path);
  }
  request_ = std::move(request);
  plan_ = std::get<lit::Plan>(std::move(planned));
  wanted_ = std::move(position);
  failed_.reset();
  settled_ = false;
  launch(plan_);
  if (!refusal.isEmpty())
    run_->trace()->append(Batch{.diagnostics = {{.text = refusal.toStdString()}}});
  Q_EMIT started();
}

void Session::launch(const lit::Plan& plan) {
  run_ = std::make_unique<runner::EngineRun>(input_, plan);
  connect(run_.get(), &runner::EngineRun::grew, this, [this] {
    if (!publishSoon_.isActive())
      publishSoon_.start();
  });
  // Queued, since finishing may replace the run that is speaking.
  connect(run_.get(), &runner::EngineRun::ended, this, &Session::finish, Qt::QueuedConnection);
}

void Session::finish() {
  if (running())
    return; // The news of a run that has since been replaced.
  const std::shared_ptr<Trace> trace = run_->trace();
  const bool neverStarted = trace->outcome() == Outcome::Failed && trace->stepCount() == 0;
  if (const auto failed = std::exchange(failed_, nullptr)) {
    trace->append(Batch{.origin = failed->origin(), .outcome = Outcome::Failed});
    for (const Diagnostic& diagnostic : failed->diagnostics())
      if (std::ranges::find(trace->diagnostics(), diagnostic.text, &Diagnostic::text) ==
          trace->diagnostics().end())
        trace->append(Batch{.diagnostics = {diagnostic}, .outcome = Outcome::Failed});
  } else if (neverStarted && (plan_.invocation.passes || !plan_.invocation.flags.empty())) {
    // A slip in the pipeline should not take the module off the screen.
    failed_ = trace;
    return launch({.invocation = {.triple = plan_.invocation.triple, .cpu = plan_.invocation.cpu}});
  }
  settled_ = true;
  publish();
}

void Session::publish() {
  const std::shared_ptr<const Trace> trace = run_->trace();
  if (failed_ || (trace->stepCount() == 0 && !settled_)) {
    Q_EMIT progressed();
    return;
  }
  const QScopedValueRollback publishing(publishing_, true);
  if (&cursor_.trace() != trace.get())
    cursor_.setTrace(trace, wanted_ ? wanted_->step : cursor_.step());
  else
    cursor_.refresh();
  if (wanted_ && cursor_.hasStep()) {
    const Position position = *wanted_;
    if (position.step <= trace->lastStep() || !running())
      wanted_.reset();
    cursor_.moveTo(position.step);
    if (const SymbolId function =
            text::Names(*trace, cursor_.step()).findFunction(position.function);
        function.valid())
      cursor_.select(function);
  }
  Q_EMIT progressed();
}

} // namespace lanescope::app
