#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"
#include "core/runner/StepCase.h"

namespace lanescope::app {

ExitStatus runExtract(const Options& options) {
  const Recording recording = record(options);
  if (!recording.step.valid())
    return ExitStatus::Failed;
  const Interruptible interruptible;
  const runner::TestFile test =
      runner::testOfStep(*recording.trace, recording.plan, recording.step, interruption());
  if (options.output.empty()) {
    print(test.text);
    return ExitStatus::Done;
  }
  // llc and lit go by the suffix.
  if (!options.output.ends_with(test.suffix))
    throw CommandError(ExitStatus::WrongUsage,
                       "this step's test must be a " + test.suffix + " file");
  const auto saving = delayEnd();
  files::save(options.output, test.text);
  return ExitStatus::Done;
}

} // namespace lanescope::app
