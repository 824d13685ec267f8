// Carries a recorder's trace to the process that started it. A thread of its own encodes and sends
// what has gathered, many times a second, so steps arrive even while a pass hangs.
#pragma once

#include "core/trace/Writer.h"

#include <semaphore.h>

#include <thread>

namespace lanescope::engine {

class Channel {
public:
  /// Sends to a duplicate of `descriptor`, which may then be redirected.
  explicit Channel(int descriptor);

  trace::Writer& writer() { return writer_; }
  /// Sends the rest and stops.
  void close();
  /// As close(), from a signal handler: allocates nothing, and gives up if the crash left a lock
  /// held.
  void closeAfterCrash();

private:
  void sendUntilClosed();

  int descriptor_;
  trace::Writer writer_;
  // POSIX semaphores, because posting one is safe in a signal handler.
  sem_t closing_{};
  sem_t closed_{};
  std::thread sender_;
};

} // namespace lanescope::engine
