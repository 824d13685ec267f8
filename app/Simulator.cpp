#include "app/Simulator.h"

#include "core/job/Slots.h"
#include "core/runner/Bisection.h"
#include "core/runner/Runnable.h"
#include "views/common/Text.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace lanescope::app {

using namespace std::chrono_literals;
using namespace views;
using trace::StepIndex;

namespace {

/// Older ones are dropped, with their captures.
constexpr std::size_t mostRuns = 8;
constexpr std::size_t mostOutput = 1 << 20;

/// What `work` returns, or why it failed.
template <typename Work>
auto attempt(const Work& work) {
  using Result = std::pair<std::shared_ptr<const decltype(work())>, QString>;
  try {
    return Result(std::make_shared<decltype(work())>(work()), {});
  } catch (const std::runtime_error& error) {
    return Result(nullptr, error.what());
  }
}

/// In place of output, a kernel with no host code shows how its buffers begin.
std::string describe(const std::vector<launch::Dump>& dumps) {
  constexpr std::size_t mostShown = 64;
  std::string text;
  for (const auto& [argument, contents] : dumps) {
    text += "argument " + std::to_string(argument) + ':';
    for (std::size_t i = 0; i < std::min(contents.size(), mostShown); ++i)
      text += ' ' + contents.spell(i);
    text += contents.size() > mostShown ? " …\n" : "\n";
  }
  return text;
}

runs::Execution executionOf(const runner::Simulated& heard, const sandbox::Descriptor& output,
                            StepIndex step) {
  runs::Execution execution = static_cast<const runs::Execution&>(heard);
  execution.step = step;
  const std::size_t skipped = output.size() - std::min(output.size(), mostOutput);
  execution.output = (skipped > 0 ? "… the last 1 MiB follows\n" : "") + output.contents(skipped) +
                     describe(heard.dumps);
  return execution;
}

} // namespace

Simulator::Simulator(Session& session, Cursor& cursor, QObject* parent)
    : QObject(parent), session_(session), cursor_(cursor), runs_(cursor.runs()) {
  replaySoon_.setSingleShot(true);
  job::listen(&replaySoon_, &QTimer::timeout, this, &Simulator::replay);
  job::listen(&cursor, &Cursor::cleared, this, [this] { forget(true); });
  job::listen(&cursor, &Cursor::replaced, this, [this] {
    if (trace_.lock() != cursor_.sharedTrace())
      forget(false);
  });
  job::listen(&session, &Session::progressed, this, &Simulator::followSession);
  job::listen(&cursor, &Cursor::moved, this, &Simulator::followCursor);
  job::listen(&runs_, &Runs::chosen, this, [this] {
    favourite_ = runs_->chosen.value_or(LaunchId()).launch;
    followCursor();
    replaySoon_.start(0ms);
  });
  job::listen(&runs_, &Runs::runRequested, this, &Simulator::run);
  job::listen(&runs_, &Runs::bisectRequested, this, &Simulator::bisect);
  job::listen(&runs_, &Runs::stopRequested, this, [this] {
    running_->cancel();
    wantsRun_ = false;
    setActivity({}, "Stopped.");
  });
}

void Simulator::setActivity(const QString& activity, const QString& failure) {
  runs_.change(
      [&](RunsState& state) {
        std::tie(state.activity, state.failure) = std::tie(activity, failure);
      },
      {&Runs::listed});
}

void Simulator::forget(bool isAnotherFile) {
  for (job::Job* each : {running_, forms_, history_, profile_})
    each->cancel();
  replaySoon_.stop();
  trace_ = cursor_.sharedTrace();
  hasReadKept_ = false;
  followed_.reset();
  wantsForms_ = !isAnotherFile && runs_->isInUse;
  if (isAnotherFile) {
    wantsRun_ = false;
    favourite_.reset();
  }
  runs_.change(
      [&](RunsState& state) {
        state =
            isAnotherFile ? RunsState() : RunsState{.isInUse = state.isInUse, .kept = state.kept};
      },
      {});
  // Panes come and go with this, and must first have heard of the new trace.
  QTimer::singleShot(0, this, job::guarded([this] {
                       runs_.change([](RunsState&) {},
                                    {&Runs::listed, &Runs::profiled, &Runs::waveChanged});
                     }));
}

void Simulator::prepare(bool thenRun) {
  wantsRun_ = thenRun;
  wantsForms_ = true;
  runs_.change([](RunsState& state) { state.isInUse = true; }, {&Runs::listed});
  followSession();
}

void Simulator::followSession() {
  if (!session_.settled() || &cursor_.trace() != session_.run()->trace().get())
    return wantsRun_ ? setActivity("Waiting for the compiler…") : void();
  if (!std::exchange(hasReadKept_, true))
    for (const auto& execution : runs::keptIn(cursor_.trace())) {
      adopt(*execution);
      wantsForms_ = true;
    }
  if (std::exchange(wantsForms_, false))
    findForms();
}

void Simulator::findForms() {
  const auto finish = [this](const std::vector<launch::Form>& forms, const QString& failure) {
    runs_.change(
        [&](RunsState& state) {
          state.forms = forms;
          state.hasHostCode = runner::hasHostCode(session_.file().current(), session_.plan());
        },
        {});
    const bool runs = std::exchange(wantsRun_, false);
    setActivity({}, runs || runs_->executions.empty() ? failure : "");
    if (runs && !forms.empty())
      Q_EMIT readyToRun();
  };
  if (!runs_->forms.empty())
    return finish(runs_->forms, {});
  if (!cursor_.hasStep() || !runner::usualStepToRun(cursor_.trace(), "").valid())
    return finish({}, "The simulator runs LLVM IR, and no step of this run has any.");
  forms_->run(
      [scene = sceneAt(runner::usualStepToRun(cursor_.trace(), ""))](const std::stop_token& stop) {
        return attempt([&] { return runner::formsAt(scene.at(stop)); });
      },
      [finish](const auto& result) {
        finish(result.first ? *result.first : std::vector<launch::Form>(), result.second);
      });
}

void Simulator::show(std::size_t run, runs::Execution execution) {
  runs_.change(
      [&](RunsState& state) {
        state.isInUse = true;
        state.executions.resize(run + 1);
        state.executions[run] = std::make_shared<runs::Execution>(std::move(execution));
      },
      {&Runs::listed});
}

void Simulator::adopt(runs::Execution execution) {
  show(runs_->executions.size(), std::move(execution));
  chooseInLastRun();
}

void Simulator::chooseInLastRun() {
  const std::vector<runs::Launch>& launches = runs_->executions.back()->launches;
  const auto faulty = std::ranges::find_if(
      launches, [](const runs::Launch& each) { return !each.findings.empty(); });
  if (launches.empty())
    return;
  const bool keepsFavourite = favourite_ && *favourite_ < launches.size() &&
                              (faulty == launches.end() || !launches[*favourite_].findings.empty());
  const LaunchId chosen{runs_->executions.size() - 1,
                        keepsFavourite ? favourite_.value_or(0)
                        : faulty == launches.end()
                            ? 0
                            : static_cast<std::size_t>(faulty - launches.begin())};
  runs_.choose(chosen);
  if (const auto& findings = launches[chosen.launch].findings;
      !findings.empty() && runs_->step == runs_->executions.back()->step)
    runs_.goTo(chosen, findings.front().at);
}

void Simulator::run(const std::optional<launch::Request>& kernel,
                    const std::vector<std::string>& programArguments) {
  if (!session_.settled() || runs_->forms.empty())
    return prepare(true);
  if (!session_.hasCompiled())
    return setActivity({}, "The source does not compile.");
  history_->cancel();
  profile_->cancel();
  followed_.reset();
  runs_.change(
      [](RunsState& state) {
        std::erase_if(state.executions, [](const auto& each) { return each->launches.empty(); });
        if (state.executions.size() >= mostRuns)
          state.executions.erase(state.executions.begin());
        state.verdict.reset();
        state.chosen.reset();
        state.isProfileStale = state.isHistoryStale = true;
      },
      {&Runs::profiled});
  const std::size_t run = runs_->executions.size();
  const Scene scene =
      sceneAt(runner::stepToRunFor(cursor_.trace(), cursor_.step(), kernel ? kernel->kernel : ""));
  show(run, {scene.step});
  setActivity(kernel ? "Simulating…" : "Compiling the host code…");
  running_->start([=, this, file = session_.file().current(), plan = session_.plan()](
                      const std::stop_token& stop, const job::Job::Post& post) {
    const sandbox::Descriptor output = sandbox::Descriptor::inMemory();
    runner::Simulation simulation{
        {.request = kernel, .scrutiny = launch::Scrutiny::Profile, .captureMiB = runs::captureMiB},
        programArguments,
        {sandbox::Descriptor(), output, output}};
    std::pair<std::size_t, std::size_t> told;
    QDeadlineTimer next;
    simulation.meanwhile = [&](const runner::Simulated& heard) {
      if (!next.hasExpired())
        return;
      next.setRemainingTime(100ms + heard.launches.size() * 1ms / 10);
      if (const std::pair now(heard.launches.size(), output.size());
          std::exchange(told, now) != now)
        post([this, run, execution = executionOf(heard, output, scene.step)] {
          show(run, execution);
        });
      const auto& launch = heard.unfinished;
      post([this, text = launch ? QString("Simulating block %1 of %2…")
                                      .arg(launch->blocksDone + 1)
                                      .arg(launch->blocks)
                                : "Simulating…"] { setActivity(text); });
    };
    const auto [result, failure] = attempt([&] {
      const runner::Simulated heard =
          runner::simulateStep(file, plan, scene.at(stop), std::move(simulation));
      runs::Execution execution = executionOf(heard, output, scene.step);
      if (!heard.exit.succeeded() && heard.failures.empty() &&
          (!kernel || heard.exit.kind != sandbox::Exit::Kind::Exited))
        execution.failures.push_back({"The program " + heard.exit.describe() + '.',
                                      heard.unfinished.value_or(launch::Progress()).stack});
      return execution;
    });
    return std::function<void()>([this, run, execution = result, why = failure] {
      if (execution)
        show(run, *execution);
      setActivity({}, why);
      chooseInLastRun();
      if (!runs_->chosen) {
        runs_.setProfile(nullptr);
        runs_.setHistory(nullptr, "no kernel was launched");
      }
    });
  });
}

void Simulator::bisect() {
  const auto chosen = runs_->chosen;
  if (!chosen || running_->busy())
    return;
  const trace::StepRange steps = runner::runnableSteps(cursor_.trace(), runs_->step);
  setActivity("Bisecting…");
  running_->start([this, run = chosen->run, steps, scene = sceneAt(steps.last),
                   execution = runs_->executions[chosen->run]](const std::stop_token& stop,
                                                               const job::Job::Post& post) {
    const auto [verdict, failure] = attempt([&] {
      runs::Execution fromStart = *execution;
      fromStart.step = steps.first;
      return runner::bisect(fromStart, scene.at(stop), [&](StepIndex step) {
        post([this, step, steps] {
          setActivity(QString("Bisecting: step %1 of %2…").arg(step.value).arg(steps.last.value));
        });
      });
    });
    return std::function<void()>([this, run, found = verdict, why = failure] {
      runs_.change(
          [&](RunsState& state) {
            state.verdict = found ? std::optional(*found) : std::nullopt;
            state.bisected = run;
          },
          {});
      setActivity({}, why);
      if (!found || !found->step.valid())
        return;
      runs_.choose({run, found->launch});
      cursor_.unpin();
      cursor_.moveTo(found->step);
      Q_EMIT cursor_.listingRequested();
    });
  });
}

void Simulator::followCursor() {
  const runs::Launch* const launch = runs_.launch();
  if (!launch || !cursor_.hasStep())
    return;
  const StepIndex step = runner::stepToRunFor(cursor_.trace(), cursor_.step(), launch->kernel);
  if (step == runs_->step)
    return;
  runs_.change(
      [&](RunsState& state) {
        state.step = step;
        state.isProfileStale = state.isHistoryStale = true;
      },
      {&Runs::profiled});
  history_->cancel();
  profile_->cancel();
  replaySoon_.start(40ms); // A key that is held down passes many steps.
}

void Simulator::replay() {
  const auto chosen = runs_->chosen;
  if (!chosen)
    return;
  const std::shared_ptr execution = runs_->executions[chosen->run];
  const std::shared_ptr<const runs::Launch> launch(execution, &execution->launches[chosen->launch]);
  const Scene scene = sceneAt(runs_->step);
  if (runs_->isHistoryStale)
    history_->run(
        [=, wave = runs_->wave](const std::stop_token& stop) {
          return attempt([&] { return runner::historyOf(*launch, wave, scene.at(stop)); });
        },
        [this](const auto& result) {
          job::discard(runs_->history);
          const bool isFirst = std::exchange(followed_, runs_->chosen) != runs_->chosen;
          runs_.setHistory(result.first, result.second);
          // The other panes go to a launch when it is chosen, and stay where they are through
          // steps.
          if (isFirst && result.first && !runs_->verdict)
            runs_.moveTo(runs_->row > 0 || !cursor_.trace().origin().gpuSource
                             ? runs_->row
                             : result.first->endOfStretch(0),
                         runs_->row == 0);
        });
  if (runs_->isProfileStale)
    profile_->run(
        [=](const std::stop_token& stop) {
          return attempt([&] {
            return scene.step == execution->step && !launch->profile.empty()
                       ? runs::Profile(*launch, *scene.trace, scene.step)
                       : runner::profileOf(*launch, scene.at(stop));
          });
        },
        [this](const auto& result) { runs_.setProfile(result.first); });
}

} // namespace lanescope::app
