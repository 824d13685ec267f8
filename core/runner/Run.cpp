#include "core/runner/Run.h"

#include "core/explain/Convergence.h"
#include "core/explain/Launches.h"
#include "core/job/Slots.h"
#include "core/runner/Command.h"
#include "core/work/Stop.h"

#include <QEventLoop>
#include <algorithm>

namespace lanescope::runner {
namespace {

using namespace trace;

Batch openingOf(const Preparation& ready) {
  const input::Input& input = ready.input;
  const plan::Plan& plan = ready.plan;
  Batch opening;
  if (plan.frontEnd) {
    opening = {.origin = plan.frontEnd->origin, .diagnostics = plan.frontEnd->diagnostics};
  } else {
    opening.origin = {input.name.toStdString(), std::string(input.text()), commandFor(ready)};
    for (const plan::Omission& note : plan.notes)
      opening.diagnostics.push_back(
          {.severity = Severity::Warning, .text = note.text, .topic = Topic::Note});
    for (const plan::Omission& omission : plan.omissions)
      opening.diagnostics.push_back(
          {Severity::Warning, omission.text, {omission.line, omission.line > 0 ? 1 : 0}});
  }
  if (ready.error)
    opening.diagnostics.push_back({.text = ready.error->message});
  return opening;
}

bool didNotCompile(const Preparation& ready) {
  return ready.plan.frontEnd && ready.input.bytes.isEmpty();
}

plan::Request withAllStages(plan::Request request) {
  request.stage = request.stage == 0 ? plan::Request::allStages : request.stage;
  return request;
}

Preparation forWatching(Preparation ready, const plan::Request& request, Watching watching) {
  if (const auto& before = watching.before;
      didNotCompile(ready) && before && before->plan.frontEnd && !didNotCompile(*before)) {
    // A half-typed line should not blank every pane.
    const auto failed = std::make_shared<plan::FrontEnd>(*ready.plan.frontEnd);
    std::string& first =
        std::ranges::max_element(failed->diagnostics, {}, &Diagnostic::severity)->text;
    first.insert(std::min(first.find('\n'), first.size()),
                 ". The other panes show what last compiled");
    ready = *before;
    ready.plan.frontEnd = failed;
  }
  plan::Plan& plan = ready.plan;
  plan.skips = std::move(watching.skips);
  if (plan.invocation.tool == plan::Tool::MlirOpt) {
    plan.chunk = std::max(plan.chunk, 1);
    plan.lowering = request.lower.value_or(true) ? plan::Lowering::Try : plan::Lowering::None;
  }
  if (plan.frontEnd && !request.lower)
    plan.lowering = plan::Lowering::Require;
  return ready;
}

} // namespace

std::shared_ptr<Trace> loadTrace(const input::Input& file) try {
  auto trace = std::make_shared<Trace>(
      Store(std::string_view(file.bytes.data(), static_cast<std::size_t>(file.bytes.size()))));
  if (trace->outcome() == Outcome::Running)
    trace->append(Batch{.outcome = Outcome::Cancelled});
  return trace;
} catch (const TraceError& error) {
  auto trace = std::make_shared<Trace>();
  trace->append(Batch{.origin = Origin{file.name.toStdString()},
                      .diagnostics = {{.text = error.what()}},
                      .outcome = Outcome::Failed});
  return trace;
}

std::shared_ptr<Trace> recordNow(Preparation ready, const std::stop_token& stop, bool withFacts) {
  QEventLoop loop;
  Run run(std::move(ready));
  job::listen(&run, &Run::ended, &loop, &QEventLoop::quit);
  {
    const std::stop_callback cancel(
        stop, [&] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
    loop.exec();
  }
  if (stop.stop_requested())
    throw work::Stopped();
  if (withFacts && run.trace()->stepCount() > 0)
    run.factFinder().find(run.trace()->lastStep(), stop);
  return run.trace();
}

Run::Run(input::Input file, plan::Request request, std::optional<Watching> watching)
    : file_(std::move(file)), watched_(watching.has_value()) {
  preparing_.run(
      [file = file_, request = watched_ ? withAllStages(std::move(request)) : std::move(request),
       watching = std::move(watching)](const std::stop_token& stop) {
        const Preparation ready = prepare(file, request, stop);
        return std::pair(watching ? forWatching(ready, request, *watching) : ready,
                         file.isTrace() ? loadTrace(file) : std::make_shared<Trace>());
      },
      [this](std::pair<Preparation, std::shared_ptr<Trace>> prepared) {
        trace_ = std::move(prepared.second);
        begin(std::move(prepared.first));
      });
}

Run::Run(Preparation ready) {
  QTimer::singleShot(0, this, job::guarded([this, ready = std::move(ready)] { begin(ready); }));
}

void Run::begin(Preparation ready) {
  ready_ = std::move(ready);
  if (ready_.input.isTrace()) {
    if (ready_.error && watched_)
      trace_->append(Batch{.diagnostics = {{.text = ready_.error->message}}});
  } else {
    trace_->append(openingOf(ready_));
    if (cancelled_ || didNotCompile(ready_) || (ready_.error && !watched_))
      trace_->append(Batch{.outcome = cancelled_ ? Outcome::Cancelled : Outcome::Failed});
    else
      record(ready_.plan);
  }
  ended_ = !engine_;
  Q_EMIT began();
  if (ended_)
    Q_EMIT ended();
}

FactFinder Run::factFinder() const {
  FactFinder finder(trace_, ready_.plan, ready_.input);
  for (const Stages::Stage& stage : stages_.started())
    if (const auto& handover = stage.handover; handover && handover->from.steps > 0)
      finder.addStage(StepIndex(handover->afterRehearsal.value_or(handover->from).steps),
                      stage.plan, stage.input);
  return finder;
}

void Run::record(const plan::Plan& plan) {
  stages_ = {ready_.input, plan, ready_.sequelInputs};
  startNextStage();
}

bool Run::startNextStage() {
  const Stages::Stage* stage = stages_.next(*trace_);
  if (!stage)
    return false;
  engine_ = std::make_unique<EngineRun>(stage->input, stage->plan, trace_, stage->handover);
  job::listen(engine_.get(), &EngineRun::grew, this, &Run::grew);
  // Queued, since finishing may replace the engine that is speaking.
  job::listen(engine_.get(), &EngineRun::ended, this, [this](const Ending& ending) {
    QTimer::singleShot(0, this, job::guarded([this, ending] { finish(ending); }));
  });
  return true;
}

void Run::finish(Ending ending) {
  std::vector<Diagnostic>& said = ending.diagnostics;
  const plan::Invocation& invocation = ready_.plan.invocation;
  if (stages_.started().size() > 1)
    for (Diagnostic& each : said)
      each.place = {}; // It lies in what was piped, and not in the user's file.
  try {
    if (ending.outcome == Outcome::Finished && !ready_.plan.sequel.empty() && cancelled_)
      ending.outcome = Outcome::Cancelled;
    else if (ending.outcome == Outcome::Finished && startNextStage())
      return;
  } catch (const TraceError& error) {
    ending = {Outcome::Failed, {{.text = error.what()}}};
  }
  if (failure_) {
    ending.outcome = Outcome::Failed;
    for (const Diagnostic& each : *failure_)
      if (std::ranges::count(trace_->diagnostics(), each.text, &Diagnostic::text) == 0 &&
          std::ranges::count(said, each.text, &Diagnostic::text) == 0)
        said.push_back(each);
  } else if (watched_ && ending.outcome == Outcome::Failed && trace_->stepCount() == 0 &&
             !ready_.input.isMir() && !ready_.input.bytes.isEmpty() && ready_.plan.shown.empty() &&
             (invocation.passes || !invocation.flags.empty())) {
    // A slip in the pipeline should not take the module off the screen.
    said.insert(said.begin(), trace_->diagnostics().begin(), trace_->diagnostics().end());
    failure_ = std::move(said);
    trace_ = std::make_shared<Trace>();
    trace_->append(openingOf(ready_));
    return record(plan::inputAlone(ready_.plan));
  }
  std::ranges::move(explain::reviewLaunches(*trace_), std::back_inserter(said));
  std::ranges::move(explain::reviewConvergence(*trace_), std::back_inserter(said));
  ended_ = true;
  trace_->append(Batch{.diagnostics = std::move(said), .outcome = ending.outcome});
  Q_EMIT ended();
}

void Run::cancel() {
  if (std::exchange(cancelled_, true) || ended_)
    return;
  if (engine_)
    return engine_->cancel();
  preparing_.cancel();
  Preparation nothing{.input = {.name = file_.name, .compiled = file_.isGpuSource()}};
  if (file_.isGpuSource())
    nothing.plan.frontEnd = std::make_shared<plan::FrontEnd>(plan::FrontEnd{
        {file_.name.toStdString(), "", "", true}, {{.text = "clang was cancelled"}}});
  begin(std::move(nothing));
}

} // namespace lanescope::runner
