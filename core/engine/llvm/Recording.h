// What an engine holds for the length of a run. However the run ends, the steps so far are sent,
// and what the compiler said of its failure goes to standard error.
#pragma once

#include "core/engine/Channel.h"
#include "core/engine/Serve.h"
#include "core/engine/llvm/Transcript.h"

#include <unistd.h>

namespace lanescope::engine {

struct Recording {
  /// Takes over standard output and error, and confines the process if the task says so. The
  /// recording is never destroyed: LLVM leaves by exit() or by a signal from inside any pass, and
  /// the handlers for both still need it.
  static Recording& start(Task& task);

  /// For each skip that no pass has taken.
  void warnOfSkips();

  Task& task;
  Skips skips{task};
  Channel channel{STDOUT_FILENO};
  trace::Writer& writer = channel.writer();
  Transcript transcript{writer};
};

} // namespace lanescope::engine
