// What an engine holds for the length of a run. However the run ends, the steps so far are sent,
// and what the compiler said of its failure goes to standard error.
#pragma once

#include "core/engine/Channel.h"
#include "core/engine/Request.h"
#include "core/engine/llvm/Transcript.h"

#include <unistd.h>

namespace lanescope::engine {

struct Recording {
  /// Takes over standard output and error, and confines the process if the request says so. The
  /// recording is never destroyed: LLVM leaves by exit() or by a signal from inside any pass, and
  /// the handlers for both still need it.
  static Recording& start(Request& request);

  Request& request;
  Channel channel{STDOUT_FILENO};
  trace::Writer& writer = channel.writer();
  Transcript transcript{writer};
};

} // namespace lanescope::engine
