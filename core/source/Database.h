// A file's flags, from the compile_commands.json that its build wrote. The database is somebody
// else's command, so only flags that can do no more than shape the code are taken from it.
#pragma once

#include "core/source/Choices.h"
#include "core/trace/Step.h"

namespace lanescope::source {

struct Listed {
  Choices choices;
  /// Says what was taken and what was not, or why the database could not be read.
  std::optional<trace::Diagnostic> note;
};

/// From the nearest database that lists the file: in its folder or one above, or in a `build*`
/// folder of one of those.
Listed findInDatabase(const QString& path);

} // namespace lanescope::source
