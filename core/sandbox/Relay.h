// A pipe whose contents are copied to a file as they come, so that its writer never blocks.
#pragma once

#include "core/sandbox/Descriptor.h"

#include <cstddef>
#include <thread>

namespace lanescope::sandbox {

/// For any one file or stream of a confined tool, and for what a relay takes.
inline constexpr std::size_t mostBytesWritten = std::size_t{1} << 30;

class Relay {
public:
  /// Throws std::system_error without a pipe.
  explicit Relay(Descriptor file);
  /// Returns when all that was written so far is in the file, even if a writer lives on.
  ~Relay();
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  const Descriptor& inlet() const { return inlet_; }

private:
  Descriptor inlet_;
  /// Closing it tells the thread to finish.
  Descriptor alive_;
  std::jthread copier_;
};

} // namespace lanescope::sandbox
