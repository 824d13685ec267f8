#include "app/Session.h"

#include "app/LimitsDialog.h"
#include "app/Trust.h"
#include "core/explain/UsersCode.h"
#include "core/explain/WhyValue.h"
#include "core/job/Slots.h"
#include "core/text/ModuleText.h"
#include "views/common/Text.h"

#include <QScopedValueRollback>

namespace lanescope::app {

using namespace std::chrono_literals;
using namespace trace;

Session::Session(views::Cursor& cursor) : cursor_(cursor) {
  publishSoon_.setSingleShot(true);
  publishSoon_.setInterval(60ms);
  job::listen(&publishSoon_, &QTimer::timeout, this, &Session::publish);
  // Typing waits for a pause, and changes that come together make one run.
  rerunSoon_.setSingleShot(true);
  job::listen(&rerunSoon_, &QTimer::timeout, this, [this] { rerun(request_); });
  const auto rerunSoon = [this](bool byTyping) {
    settled_ = false;
    ++revision_;
    rerunSoon_.start(byTyping ? 400ms : 0ms);
  };
  job::listen(&document_, &views::Document::edited, this, rerunSoon);
  job::listen(&document_, &views::Document::refused, this, &Session::refused);
  job::listen(&file_, &SourceFile::reloaded, this, [=] { rerunSoon(false); });
  job::listen(&tools_, &ToolWatcher::rebuilt, this, [=] { rerunSoon(false); });
  job::listen(&cursor, &views::Cursor::moved, this, [this] {
    if (!publishing_)
      wanted_.reset();
  });
}

void Session::open(const QString& file, const plan::Request& request, const Position& position) {
  auto result = input::read(file, limits_);
  if (const auto* error = std::get_if<input::ReadError>(&result))
    Q_EMIT refused(error->message);
  else
    open(std::get<input::Input>(std::move(result)), request, position);
}

void Session::open(input::Input input, const plan::Request& request, const Position& position) {
  file_.open(std::move(input));
  cursor_.clear();
  Q_EMIT opened(position.step == Position::opening && position.function.empty() &&
                !request.runLine && request.chunk == 0 && request.stage == 0 &&
                request.overrides == plan::Invocation());
  ++revision_;
  plan::Request whole = request;
  whole.trusted = whole.trusted || isTrusted(file_.onDisk().path);
  whole.settings.add(savedTestSettings());
  whole.patience = whole.patience ? whole.patience : savedPatience();
  start(whole, position);
}

void Session::restart(const plan::Request& request) {
  start(request, {});
}

void Session::rerun(const plan::Request& request) {
  // The last step stays the last, however many the new run has.
  const bool atEnd = cursor_.step().value > 0 && cursor_.step() == cursor_.trace().lastStep() &&
                     cursor_.trace().outcome() == Outcome::Finished;
  start(request, wanted_.value_or(Position{atEnd ? Position::last : cursor_.step()}));
}

bool Session::hasCompiled() const {
  return !plan().frontEnd || std::ranges::count(plan().frontEnd->diagnostics, Severity::Error,
                                                &Diagnostic::severity) == 0;
}

void Session::reload() {
  file_.reload();
  ++revision_;
  if (run_)
    rerun(request_);
}

void Session::setLimits(const plan::Limits& limits) {
  limits_ = limits;
  file_.setLimits(limits);
}

const runner::Preparation& Session::ready() const {
  static const runner::Preparation nothing;
  return run_ ? run_->ready() : nothing;
}

void Session::cancel() {
  if (next_ && !input().isGpuSource()) { // The file by itself is shown.
    plan::Request plain = request_;
    plain.runLine = plan::Request::noRunLine;
    plain.trusted = false;
    rerun(plain);
  } else if (running()) {
    (next_ ? next_ : run_)->cancel();
  }
}

void Session::start(plan::Request request, Position position) {
  rerunSoon_.stop();
  if (std::tie(request.trusted, request.settings, request.toolchain) !=
      std::tie(request_.trusted, request_.settings, request_.toolchain))
    ++revision_;
  request_ = std::move(request);
  request_.limits = limits_;
  wanted_ = std::move(position);
  settled_ = false;
  runner::Watching watching{document_.skips()};
  if (cursor_.hasStep())
    watching.before = ready();
  next_ = std::make_unique<runner::Run>(file_.current(), request_, std::move(watching));
  job::listen(next_.get(), &runner::Run::began, this, &Session::begin);
  job::listen(next_.get(), &runner::Run::grew, this, [this] {
    if (!publishSoon_.isActive())
      publishSoon_.start();
  });
  // Queued, since what follows may replace the run that is speaking.
  job::listen(next_.get(), &runner::Run::ended, this, &Session::finish, Qt::QueuedConnection);
  Q_EMIT preparing();
}

void Session::begin() {
  run_ = std::move(next_);
  cursor_.toolchain = request_.toolchain;
  tools_.watch(compiled().isTrace() ? plan::Plan() : plan());
  sinceStart_.start();
  Q_EMIT started();
}

void Session::finish() {
  if (running())
    return; // The news of a run that has since been replaced.
  const std::shared_ptr<Trace> trace = run_->trace();
  settled_ = !rerunSoon_.isActive();
  constexpr std::int64_t mostInstructionsAsText = 100'000;
  if (input().isBitcode() && !document_.readOnlyReason().isEmpty() && document_.skips().empty() &&
      trace->stepCount() > 0 && trace->effect(StepIndex(0)).instructions <= mostInstructionsAsText)
    file_.adoptText(views::qt(text::ModuleText(*trace, StepIndex(0)).whole()));
  if (input().isTrace())
    file_.showText(views::qt(trace->origin().inputText), trace->origin().gpuSource);
  publish();
  facts_.adopt(*run_);
}

void Session::publish() {
  if (next_)
    return;
  // A short run is shown whole, so that the view does not pass through the steps on the way.
  if (running() && cursor_.hasStep() && &cursor_.trace() != run_->trace().get() &&
      !sinceStart_.hasExpired(1000))
    return publishSoon_.start();
  const std::shared_ptr<const Trace> trace = run_->trace();
  if (!run_->hasResults() || (trace->stepCount() == 0 && !settled_)) {
    Q_EMIT progressed();
    return;
  }
  const QScopedValueRollback publishing(publishing_, true);
  // Which step that is shows only once the optimiser has run.
  if (wanted_ && wanted_->step == Position::opening && trace->stepCount() > 0 &&
      (!running() || !trace->origin().gpuSource))
    wanted_->step = explain::openingStep(*trace);
  const bool placed = wanted_ && wanted_->step != Position::opening;
  if (&cursor_.trace() != trace.get())
    cursor_.setTrace(trace, placed ? wanted_->step : wanted_ ? StepIndex(0) : cursor_.step());
  else
    cursor_.refresh();
  if (placed && wanted_ && cursor_.hasStep()) {
    const Position position = *wanted_;
    if (position.step <= trace->lastStep() || !running())
      wanted_.reset();
    cursor_.moveTo(position.step);
    if (const SymbolId function =
            text::Names(*trace, cursor_.step()).findFunction(position.function);
        function.valid())
      cursor_.follow(
          {.function = function,
           .value = explain::findValue(*trace, cursor_.step(), function, position.value)});
  }
  Q_EMIT progressed();
}

} // namespace lanescope::app
