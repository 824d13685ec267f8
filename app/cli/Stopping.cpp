#include "app/cli/Stopping.h"

#include "app/cli/Options.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace lanescope::app {
namespace {

using namespace std::chrono_literals;

constexpr auto timeToReport = 700ms;
/// Only a pipe that nobody reads should take so long.
constexpr auto timeToSave = 10s;

struct Shared {
  sem_t signalled{};
  std::atomic<int> signal = 0;
  std::atomic<int> runs = 0;
  std::atomic<bool> timing = false;
  std::stop_source stop;
  std::timed_mutex saving;
};

/// Never destroyed, since a signal may come while the process ends.
Shared& shared() {
  static auto* const only = new Shared;
  return *only;
}

[[noreturn]] void awaitSignal() {
  Shared& state = shared();
  while (sem_wait(&state.signalled) != 0) {
  }
  const bool timedOut = state.signal == SIGALRM;
  const bool running = state.runs > 0;
  state.stop.request_stop();
  std::this_thread::sleep_for(running ? timeToReport : 0ms);
  if (!state.saving.try_lock() && state.saving.try_lock_for(timeToSave))
    std::this_thread::sleep_for(50ms); // For it to say what it saved.
  // Not through stdio, whose locks a blocked writer may hold. Our children die with us.
  const std::string_view message =
      timedOut ? "lanescope: error: the answer took longer than --timeout allows\n"
               : "lanescope: error: cancelled\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  std::_Exit(static_cast<int>(ExitStatus::Failed));
}

} // namespace

void stopOnSignals() {
  sem_init(&shared().signalled, 0, 0);
  for (const int signal : {SIGINT, SIGTERM, SIGALRM})
    std::signal(signal, [](int which) { // NOLINT(bugprone-signal-handler): both are safe.
      shared().signal = which;
      sem_post(&shared().signalled);
    });
  std::thread(awaitSignal).detach();
}

Interruptible::Interruptible(std::optional<std::chrono::seconds> patience) : patience_(patience) {
  stopTiming();
  ++shared().runs;
}

Interruptible::~Interruptible() {
  --shared().runs;
  shared().timing = patience_.has_value();
  alarm(static_cast<unsigned>(patience_.value_or(0s).count()));
}

std::stop_token interruption() {
  return shared().stop.get_token();
}

void stopTiming() {
  if (shared().timing.exchange(false))
    alarm(0);
}

std::unique_lock<std::timed_mutex> delayEnd() {
  return std::unique_lock(shared().saving);
}

} // namespace lanescope::app
