// How a command ends early: by Ctrl+C, SIGTERM or --timeout, within a second and with status 1.
//
// Most of the time nothing needs putting away, and the process simply ends. Code that has something
// to finish says so by keeping one of the objects below alive.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>

namespace lanescope::app {

/// Once, before any work.
void stopOnSignals();

/// Around a run, which may answer a signal by reporting what it has. From the signal on, the
/// process has most of a second to end by itself, even once this is gone.
///
/// A run times its own passes and programs. What follows it, up to the first output, gets
/// `patience` as a whole.
class Interruptible {
public:
  explicit Interruptible(std::optional<std::chrono::seconds> patience = {});
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;

private:
  std::optional<std::chrono::seconds> patience_;
};

/// Asked to stop by the signal.
std::stop_token interruption();

/// The answer has been found. A slow reader of it is no reason to time out.
void stopTiming();

/// The process is not ended while the lock is held, so that a file is either saved or not begun.
[[nodiscard]] std::unique_lock<std::timed_mutex> delayEnd();

} // namespace lanescope::app
