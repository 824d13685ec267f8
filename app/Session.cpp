#include "app/Session.h"

#include "app/LimitsDialog.h"
#include "app/Trust.h"
#include "core/explain/WhyValue.h"
#include "core/text/ModuleText.h"
#include "views/shared/Text.h"

#include <QDir>
#include <QScopedValueRollback>

namespace lanescope::app {

using namespace std::chrono_literals;
using namespace trace;

Session::Session(views::Cursor& cursor) : cursor_(cursor) {
  publishSoon_.setSingleShot(true);
  publishSoon_.setInterval(60ms);
  connect(&publishSoon_, &QTimer::timeout, this, &Session::publish);
  // Typing waits for a pause, and changes that come together make one run.
  rerunSoon_.setSingleShot(true);
  connect(&rerunSoon_, &QTimer::timeout, this, [this] { rerun(request_); });
  const auto rerunSoon = [this](bool byTyping) {
    settled_ = false;
    ++revision_;
    rerunSoon_.start(byTyping ? 400ms : 0ms);
  };
  connect(&document_, &views::Document::edited, this, rerunSoon);
  connect(&document_, &views::Document::refused, this, &Session::refused);
  connect(&file_, &SourceFile::reloaded, this, [=] { rerunSoon(false); });
  // A linker removes the tool and writes it anew, so it is run once it has been left alone.
  toolsSettle_.setSingleShot(true);
  toolsSettle_.setInterval(700ms);
  connect(&tools_, &QFileSystemWatcher::fileChanged, &toolsSettle_, qOverload<>(&QTimer::start));
  connect(&toolsSettle_, &QTimer::timeout, this, [=, this] {
    const bool whole = std::ranges::all_of(
        watched_, [](const QString& file) { return QFileInfo(file).size() > 0; });
    whole ? rerunSoon(false) : toolsSettle_.start();
  });
  connect(&cursor, &views::Cursor::moved, this, [this] {
    if (!publishing_)
      wanted_.reset();
  });
}

void Session::open(const QString& file, const lit::Request& request, const Position& position) {
  auto result = input::read(file);
  if (const auto* error = std::get_if<input::ReadError>(&result))
    Q_EMIT refused(error->message);
  else
    open(std::get<input::Input>(std::move(result)), request, position);
}

void Session::open(input::Input input, const lit::Request& request, const Position& position) {
  file_.open(std::move(input));
  cursor_.clear();
  Q_EMIT opened();
  ++revision_;
  lit::Request whole = request;
  whole.trusted = whole.trusted || isTrusted(file_.onDisk().path);
  whole.settings.add(savedTestSettings());
  whole.patience = whole.patience ? whole.patience : savedPatience();
  start(whole, position);
}

void Session::run(const lit::Request& request) {
  start(request, {});
}

void Session::rerun(const lit::Request& request) {
  // The last step stays the last, however many the new run has.
  const bool atEnd = cursor_.step().value > 0 && cursor_.step() == cursor_.trace().lastStep() &&
                     cursor_.trace().outcome() == Outcome::Finished;
  start(request, wanted_.value_or(Position{atEnd ? Position::last : cursor_.step()}));
}

void Session::reload() {
  file_.reload();
  ++revision_;
  if (run_)
    rerun(request_);
}

void Session::cancel() {
  if (preparing_.busy() && input().isGpuSource()) {
    preparing_.cancel();
    const auto nothing = std::make_shared<lit::FrontEnd>(lit::FrontEnd{
        {input().name.toStdString(), "", "", true}, {{.text = "clang was cancelled"}}});
    begin({.input = {.name = input().name, .compiled = true}, .plan = {.frontEnd = nothing}});
  } else if (preparing_.busy()) { // The file by itself is shown.
    lit::Request plain = request_;
    plain.runLine = lit::Request::noRunLine;
    plain.trusted = false;
    rerun(plain);
  } else if (running()) {
    run_->cancel();
  }
}

void Session::start(lit::Request request, Position position) {
  rerunSoon_.stop();
  if (std::tie(request.trusted, request.settings, request.toolchain) !=
      std::tie(request_.trusted, request_.settings, request_.toolchain))
    ++revision_;
  request_ = std::move(request);
  wanted_ = std::move(position);
  settled_ = false;
  preparing_.run([file = file_.current(), request = request_](
                     const std::stop_token& stop) { return runner::prepare(file, request, stop); },
                 [this](const runner::Preparation& ready) { begin(ready); });
  Q_EMIT preparing();
}

void Session::begin(const runner::Preparation& ready) {
  runLines_ = ready.runLines;
  if (ready.plan.frontEnd && ready.input.bytes.isEmpty() && plan_.frontEnd &&
      !compiled_.bytes.isEmpty() && cursor_.hasStep()) {
    // A half-typed line should not blank every pane.
    const auto failed = std::make_shared<lit::FrontEnd>(*ready.plan.frontEnd);
    std::string& first =
        std::ranges::max_element(failed->diagnostics, {}, &Diagnostic::severity)->text;
    first.insert(std::min(first.find('\n'), first.size()),
                 ". The other panes show what last compiled");
    plan_.frontEnd = failed;
  } else {
    compiled_ = ready.input;
    plan_ = ready.plan;
  }
  plan_.skips = document_.skips();
  if (plan_.invocation.tool == lit::Tool::MlirOpt) {
    plan_.chunk = std::max(plan_.chunk, 1);
    plan_.lowering =
        request_.lower.value_or(true) ? lit::Plan::Lowering::Try : lit::Plan::Lowering::None;
  }
  if (plan_.frontEnd && !request_.lower)
    plan_.lowering = lit::Plan::Lowering::Require;
  failed_.reset();
  cursor_.toolchain = request_.toolchain;
  watchTools();
  launch(plan_);
  if (ready.error)
    run_->trace()->append(Batch{.diagnostics = {{.text = ready.error->message}}});
  Q_EMIT started();
}

void Session::watchTools() {
  toolsSettle_.stop();
  watched_.clear();
  if (!plan_.toolchain.isOwn() && !compiled_.isTrace()) {
    const std::string& program = plan_.invocation.program;
    const auto tool = plan_.toolchain.find(
        program.empty() ? std::string(nameOf(plan_.invocation.tool)) : program);
    watched_ << views::qt(tool.string());
    // With shared libraries, a rebuild leaves the tool itself as it was.
    for (const QFileInfo& library :
         QDir(views::qt(tool.parent_path().string()) + "/../lib")
             .entryInfoList({"libLLVM*.so*", "libMLIR*.so*"}, QDir::Files))
      watched_ << library.canonicalFilePath();
  }
  for (const std::string& flag : plan_.invocation.flags)
    if (lit::flagName(flag).starts_with("load"))
      watched_ << views::qt(flag).section('=', 1);
  watched_.removeIf([](const QString& file) { return QFileInfo(file).size() <= 0; });
  watched_.removeDuplicates();
  if (!tools_.files().isEmpty())
    tools_.removePaths(tools_.files());
  if (!watched_.isEmpty())
    tools_.addPaths(watched_);
}

void Session::launch(const lit::Plan& plan) {
  sinceStart_.start();
  run_ = std::make_unique<runner::EngineRun>(compiled_, plan);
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
  } else if (neverStarted && !compiled_.isMir() && !compiled_.bytes.isEmpty() &&
             (plan_.invocation.passes || !plan_.invocation.flags.empty())) {
    // A slip in the pipeline should not take the module off the screen.
    failed_ = trace;
    return launch(lit::inputAlone(plan_));
  }
  settled_ = !rerunSoon_.isActive();
  constexpr std::int64_t mostInstructionsAsText = 100'000;
  if (input().isBitcode() && !document_.readOnlyReason().isEmpty() && document_.skips().empty() &&
      trace->stepCount() > 0 && trace->effect(StepIndex(0)).instructions <= mostInstructionsAsText)
    file_.adoptText(views::qt(text::ModuleText(*trace, StepIndex(0)).whole()));
  if (input().isTrace())
    file_.showText(views::qt(trace->origin().inputText), trace->origin().gpuSource);
  publish();
  learner_.adopt(trace, plan_, compiled_);
}

void Session::publish() {
  if (preparing_.busy())
    return;
  // A short run is shown whole, so that the view does not pass through the steps on the way.
  if (running() && cursor_.hasStep() && &cursor_.trace() != run_->trace().get() &&
      !sinceStart_.hasExpired(1000))
    return publishSoon_.start();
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
      cursor_.follow(
          {.function = function,
           .value = explain::findValue(*trace, cursor_.step(), function, position.value)});
  }
  Q_EMIT progressed();
}

} // namespace lanescope::app
