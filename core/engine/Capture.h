// Redirects standard output or error into memory, so that what a pass prints can be given to its
// step. Works below the C and C++ streams, since a compiler prints through several of them.
#pragma once

#include <sys/types.h>

#include <string>

namespace lanescope::engine {

class Capture {
public:
  explicit Capture(int descriptor);

  /// What was written since the last call.
  std::string take();
  /// Ends the redirection and passes on what take() has not had. Safe in a signal handler.
  void release();

private:
  int descriptor_;
  int original_;
  int memory_;
  off_t taken_ = 0;
};

} // namespace lanescope::engine
