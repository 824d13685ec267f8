#include "core/engine/Channel.h"

#include "core/trace/Codec.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>

namespace lanescope::engine {
namespace {

using namespace std::chrono_literals;

constexpr auto sendInterval = 20ms;
constexpr auto patienceAfterCrash = 3s;

bool waitFor(sem_t& semaphore, std::chrono::nanoseconds time) {
  const auto deadline = std::chrono::system_clock::now().time_since_epoch() + time;
  const timespec until{.tv_sec = deadline / 1s, .tv_nsec = (deadline % 1s) / 1ns};
  return sem_timedwait(&semaphore, &until) == 0;
}

void writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(written));
    else if (errno != EINTR)
      std::_Exit(EXIT_FAILURE); // Nobody is listening any more.
  }
}

} // namespace

Channel::Channel(int descriptor) : descriptor_(dup(descriptor)) {
  sem_init(&closing_, 0, 0);
  sem_init(&closed_, 0, 0);
  sender_ = std::thread([this] { sendUntilClosed(); });
}

void Channel::sendUntilClosed() {
  for (bool last = false; !last;) {
    last = waitFor(closing_, sendInterval);
    if (const auto packet = writer_.take())
      writeAll(descriptor_, trace::frame(*packet));
  }
  sem_post(&closed_);
}

void Channel::close() {
  writer_.finish();
  sem_post(&closing_);
  if (sender_.joinable())
    sender_.join();
}

void Channel::closeAfterCrash() {
  // If memory has run out, sending takes the reserve that lies above the soft limit.
  if (rlimit memory{}; getrlimit(RLIMIT_DATA, &memory) == 0) {
    memory.rlim_cur = memory.rlim_max;
    setrlimit(RLIMIT_DATA, &memory);
  }
  sem_post(&closing_);
  waitFor(closed_, patienceAfterCrash);
}

} // namespace lanescope::engine
