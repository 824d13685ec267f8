#include "app/cli/Simulating.h"

#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"
#include "core/runner/Replaying.h"
#include "core/runner/Runnable.h"
#include "core/text/Tokens.h"

namespace lanescope::app {

std::optional<launch::Request> launchOf(const RunOptions& run) {
  std::optional<launch::Request> request = run.launch;
  if (!request)
    return request;
  for (const std::string& text : run.arguments)
    try {
      request->arguments.push_back(runner::readArgument(text));
    } catch (const std::invalid_argument& error) {
      throw CommandError(ExitStatus::WrongUsage, "--arg " + text + ": " + error.what());
    } catch (const std::runtime_error& error) {
      throw CommandError(ExitStatus::Failed, "--arg " + text + ": " + error.what());
    }
  for (const std::uint32_t place : request->dumps)
    if (place >= request->arguments.size() ||
        request->arguments[place].kind != launch::Argument::Kind::Buffer)
      throw CommandError(ExitStatus::WrongUsage, "--dump " + std::to_string(place) +
                                                     " names no buffer. Arguments count from 0");
  for (const auto& [place, file] : run.dumpFiles)
    files::checkWritable(file);
  return request;
}

Options forSimulation(Options options, const input::Input& file) {
  if (file.isMlir()) {
    options.request.lower = true;
    if (options.request.stage == 0 && !options.request.overrides.passes)
      options.request.stage = plan::Request::allStages;
  }
  return options;
}

trace::StepIndex stepToSimulate(const Recording& recording, const Options& options) {
  const bool isUsual = options.position.step == Position::last;
  if (!recording.step.valid() || recording.trace->outcome() == trace::Outcome::Cancelled ||
      (isUsual && recording.status() != ExitStatus::Done))
    return {};
  const trace::StepIndex usual = runner::usualStepToRun(
      *recording.trace, options.run.launch ? options.run.launch->kernel : "");
  return isUsual && usual.valid() ? usual : recording.step;
}

runner::Simulated simulateAt(trace::StepIndex step, const input::Input& file,
                             const Recording& recording, const Options& options,
                             runner::Simulation simulation) {
  const trace::Trace& trace = *recording.trace;
  const Interruptible interruptible;
  simulation.job.request = launchOf(options.run);
  simulation.programArguments = options.run.programArguments;
  // The line leaves the cursor at its start, so that what the program prints goes over it.
  if (isTerminal(stderr))
    simulation.onProgress = [&](const launch::Progress& progress) {
      constexpr std::size_t longestName = 30;
      const std::string name = runner::plainNameOf(trace, step, progress.kernel);
      std::fprintf(stderr, "\x1b[Ksimulating %s: block %s of %s\r",
                   text::printable(name.substr(0, std::min(name.find('('), longestName))).c_str(),
                   std::to_string(progress.blocksDone + 1).c_str(),
                   std::to_string(progress.blocks).c_str());
    };
  runner::Simulated result = runner::simulateStep(
      file, recording.plan, {trace, step, options.request, interruption()}, std::move(simulation));
  if (isTerminal(stderr))
    std::fputs("\x1b[K", stderr);
  return result;
}

runner::Simulated captureAt(trace::StepIndex step, const input::Input& file,
                            const Recording& recording, const Options& options) {
  const sandbox::Descriptor output = sandbox::Descriptor::inMemory();
  runner::Simulated result =
      simulateAt(step, file, recording, options,
                 {.job = {.scrutiny = launch::Scrutiny::Profile, .captureMiB = runs::captureMiB},
                  .streams = {sandbox::Descriptor(), output, output}});
  result.output = output.contents();
  if (result.launches.empty())
    throw CommandError(std::ranges::any_of(result.failures, &launch::Failure::wrongUsage)
                           ? ExitStatus::WrongUsage
                           : ExitStatus::Failed,
                       !result.refusals.empty()  ? result.refusals.front().text
                       : result.exit.succeeded() ? "the program launched no kernel"
                                                 : runner::whyNothing(result));
  return result;
}

} // namespace lanescope::app
