#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "app/cli/Stopping.h"
#include "app/cli/Terminal.h"
#include "core/files/Save.h"
#include "views/common/Text.h"

namespace lanescope::app {

ExitStatus runRecord(const Options& options) {
  const Recording recording = record(options);
  if (recording.trace->stepCount() == 0)
    return ExitStatus::Failed; // There is nothing to put in the place of an older trace.
  const bool partial = interruption().stop_requested();
  stopTiming();
  const auto saving = delayEnd();
  files::save(options.output, recording.trace->store().bytes());
  if (!partial)
    return recording.status();
  printNote("saved a partial trace, of " +
            views::counted(recording.trace->lastStep().value, "step").toStdString() + ", as " +
            options.output);
  return ExitStatus::Failed;
}

} // namespace lanescope::app
