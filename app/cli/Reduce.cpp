#include "app/cli/Commands.h"
#include "app/cli/Json.h"
#include "app/cli/Recording.h"
#include "app/cli/Simulating.h"
#include "app/cli/Stopping.h"
#include "app/cli/Subjects.h"
#include "app/cli/Terminal.h"
#include "core/explain/WhyValue.h"
#include "core/files/Save.h"
#include "core/runner/Reduction.h"
#include "core/text/Names.h"
#include "core/text/Tokens.h"
#include "core/work/Stop.h"

namespace lanescope::app {
namespace {

runner::Goal goalOfFinding(const Options& options, const input::Input& file,
                           const Recording& recording) {
  const trace::StepIndex step = stepToSimulate(recording, options);
  if (!step.valid())
    throw CommandError(ExitStatus::Failed, "the run did not come to a step that can be simulated");
  const runner::Simulated run = captureAt(step, file, recording, options);
  const Interruptible interruptible;
  for (const runs::Launch& launch : run.launches)
    for (const launch::Finding& finding : launch.findings)
      if (nameOf(finding.kind) == options.finding)
        return runner::goalOfFinding(*recording.trace, options.request, step, launch, finding.kind,
                                     interruption());
  throw CommandError(ExitStatus::Failed, "no launch has a finding of " + options.finding);
}

runner::Goal goalOf(const Options& options) {
  const input::Input file = readInput(options);
  const bool simulates = !options.finding.empty();
  const Recording recording = record(file, simulates ? forSimulation(options, file) : options);
  if (simulates)
    return goalOfFinding(options, file, recording);
  const trace::Trace& trace = *recording.trace;
  const Interruptible interruptible;
  if (recording.step.valid() && !options.against.empty())
    return runner::goalOfDifference(
        trace, recording.plan, {options.against},
        recording.function.valid() ? text::Names(trace, recording.step).of(recording.function) : "",
        interruption());
  if (recording.step.valid() && !options.attribute.empty())
    return runner::goalOfAttribute(trace, recording.plan,
                                   {recording.step, subjectOf(options, recording)},
                                   options.attribute, interruption());
  if (recording.step.valid() && !options.value.empty()) {
    const auto [at, value] =
        findValue(trace, {recording.step, subjectOf(options, recording)}, options.value);
    return runner::goalOfValue(trace, recording.plan, at, value, interruption());
  }
  if (recording.status() == ExitStatus::Done)
    throw CommandError(ExitStatus::WrongUsage, "the run does not fail. Say what to keep, with "
                                               "--attribute, --value, --finding or --against");
  return runner::goalOfFailure(trace, recording.plan);
}

} // namespace

ExitStatus runReduce(const Options& options) {
  const runner::Goal goal = goalOf(options);
  const Interruptible interruptible;
  const bool showsProgress = isTerminal(stderr);
  runner::Reduced result;
  bool cancelled = false;
  try {
    result = runner::reduce(
        goal,
        [&](const runner::Reduced& now, bool isBetter) {
          result = now;
          if (const auto saving = delayEnd(); isBetter)
            files::save(options.output, now.test.text);
          if (showsProgress)
            std::fprintf(stderr, "\x1b[K%s\r", now.summary().c_str());
        },
        interruption());
  } catch (const work::Stopped&) {
    cancelled = true;
  }
  if (showsProgress)
    std::fputs("\x1b[K", stderr);
  if (result.test.text.empty())
    throw CommandError(ExitStatus::Failed, "the reduction was cancelled");
  if (cancelled || !result.trouble.empty())
    printNote((cancelled ? "it was cancelled" : result.trouble) + ". " + options.output +
              " has the best so far");
  const auto jsonOfSize = [](runner::CaseSize size) {
    return Json{{"functions", size.functions}, {"lines", size.lines}};
  };
  if (options.json)
    printJson({{"schema", 1},
               {"outcome", cancelled ? "cancelled" : "finished"},
               {"kept", result.claim},
               {"before", jsonOfSize(result.start)},
               {"after", jsonOfSize(result.best)},
               {"candidates", result.tries}});
  else
    print(text::printable("Kept that " + result.claim) + '\n' + result.summary() + '\n');
  return cancelled ? ExitStatus::Failed : ExitStatus::Done;
}

} // namespace lanescope::app
