#include "app/cli/Commands.h"
#include "app/cli/Recording.h"
#include "views/shared/Picture.h"

namespace lanescope::app {

ExitStatus runRecord(const Options& options) {
  const Recording recording = record(options);
  if (recording.trace->stepCount() == 0)
    return ExitStatus::Failed; // There is nothing to put in the place of an older trace.
  const QString failure = views::save(QByteArray::fromStdString(recording.trace->store().bytes()),
                                      QString::fromStdString(options.output));
  if (!failure.isEmpty())
    throw CommandError(ExitStatus::Failed, failure.toStdString());
  return recording.status();
}

} // namespace lanescope::app
