#include "core/sandbox/Relay.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace lanescope::sandbox {
namespace {

/// Returns the end to read.
Descriptor openPipe(Descriptor& inlet) {
  std::array ends{-1, -1};
  const int status = pipe2(ends.data(), O_CLOEXEC);
  Descriptor outlet(status < 0 ? status : ends[0], "cannot make a pipe");
  inlet = {ends[1], ""};
  return outlet;
}

void copy(const Descriptor& outlet, const Descriptor& ending, const Descriptor& file) {
  std::array<char, std::size_t{1} << 16> buffer{};
  for (std::size_t total = 0; total < mostBytesWritten;) {
    std::array<pollfd, 2> watched{{{outlet.get(), POLLIN, 0}, {ending.get(), POLLIN, 0}}};
    if (poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR)
      continue;
    // The last bytes may have come between poll's look at the one pipe and at the other.
    if (watched[0].revents == 0 && poll(watched.data(), 1, 0) <= 0)
      return;
    const ssize_t got = read(outlet.get(), buffer.data(), buffer.size());
    if (got <= 0 || write(file.get(), buffer.data(), static_cast<std::size_t>(got)) != got)
      return;
    total += static_cast<std::size_t>(got);
  }
}

} // namespace

Relay::Relay(Descriptor file) {
  Descriptor outlet = openPipe(inlet_);
  copier_ = std::jthread(copy, std::move(outlet), openPipe(alive_), std::move(file));
}

Relay::~Relay() {
  alive_ = {};
}

} // namespace lanescope::sandbox
