#include "core/runner/Replaying.h"

#include "core/runner/Runnable.h"

namespace lanescope::runner {
namespace {

Simulated runLauncher(const ReplayStep& at, launch::Job job) {
  return simulate({}, at.request, {}, {std::move(job)}, at.stop);
}

launch::Replay replayOf(const runs::Launch& launch) {
  if (!launch.capture)
    throw std::runtime_error("this launch was not captured: " + launch.whyNotCaptured);
  return {{*launch.capture}};
}

} // namespace

std::string whyNothing(const Simulated& result) {
  return result.failures.empty() ? "the simulator " + result.exit.describe()
                                 : result.failures.front().text;
}

Simulated simulateStep(const input::Input& file, const plan::Plan& plan, const ReplayStep& at,
                       Simulation simulation) {
  launch::Job& job = simulation.job;
  launch::Job ofStep = jobAt(at.trace, at.step);
  std::tie(job.module, job.cpu, job.features) =
      std::tuple(std::move(ofStep.module), ofStep.cpu, ofStep.features);
  // An MLIR test's host code brings its modules, as the optimiser left them, and knows them only by
  // their kernels.
  if (!job.request && file.isMlir() && at.step == usualStepToRun(at.trace, ""))
    job.module.clear();
  else if (!job.request && file.isMlir() && sharesKernelNames(at.trace, at.step))
    throw std::runtime_error("several device modules have a kernel of one name, so the host code "
                             "cannot be given that step. Run its kernel alone, with --kernel");

  const runs::Executions kept = job.request ? runs::Executions() : runs::keptIn(at.trace);
  std::vector<std::shared_ptr<const launch::Capture>> captures;
  if (file.isTrace() && !kept.empty())
    for (job.replay.emplace(); const runs::Launch& launch : kept.back()->launches)
      if (launch.capture)
        job.replay->captures.push_back(*captures.emplace_back(launch.capture));
  const bool isReplay = job.replay.has_value();
  Simulated result = simulate(file, at.request, plan, std::move(simulation), at.stop);
  for (std::size_t i = 0; i < std::min(captures.size(), result.launches.size()); ++i)
    result.launches[i].capture = captures[i];
  if (isReplay)
    result.notes.push_back("no host code ran: these are the captures that the trace keeps, " +
                           std::to_string(captures.size()) + " of its last run's " +
                           std::to_string(kept.back()->launches.size()) + " launches");
  findLines(result, at.trace, at.step);
  return result;
}

Simulated replay(const ReplayStep& at, launch::Replay replay, launch::Scrutiny scrutiny) {
  launch::Job job = jobAt(at.trace, at.step);
  job.replay = std::move(replay);
  job.scrutiny = scrutiny;
  Simulated result = runLauncher(at, std::move(job));
  findLines(result, at.trace, at.step);
  return result;
}

runs::Profile profileOf(const runs::Launch& launch, const ReplayStep& at) {
  Simulated result = replay(at, replayOf(launch), launch::Scrutiny::Profile);
  if (result.launches.empty())
    throw std::runtime_error(whyNothing(result));
  result.launches[0].capture = launch.capture;
  return {std::move(result.launches[0]), at.trace, at.step};
}

runs::WaveHistory historyOf(const runs::Launch& launch, launch::WaveId wave, const ReplayStep& at) {
  launch::Replay asked = replayOf(launch);
  asked.wave = wave;
  asked.isAlone = launch.clustersAreIndependent;
  Simulated result = replay(at, std::move(asked), launch::Scrutiny::Log);
  if (!result.log)
    throw std::runtime_error(whyNothing(result));
  return {std::move(*result.log), at.trace, at.step};
}

std::vector<launch::Form> formsAt(const ReplayStep& at) {
  launch::Job job = jobAt(at.trace, at.step);
  job.wantsForms = true;
  Simulated result = runLauncher(at, std::move(job));
  if (result.forms.empty())
    throw std::runtime_error(whyNothing(result));
  return std::move(result.forms);
}

} // namespace lanescope::runner
