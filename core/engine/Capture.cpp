#include "core/engine/Capture.h"

#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace lanescope::engine {

Capture::Capture(int descriptor)
    : descriptor_(descriptor), original_(dup(descriptor)), memory_(memfd_create("capture", 0)) {
  if (original_ < 0 || memory_ < 0 || dup2(memory_, descriptor) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot capture the compiler's output");
}

std::string Capture::take() {
  std::string text(static_cast<std::size_t>(lseek(memory_, 0, SEEK_CUR) - taken_), '\0');
  std::size_t filled = 0;
  for (ssize_t got = 1; got > 0 && filled < text.size(); filled += std::max<ssize_t>(got, 0))
    got = pread(memory_, text.data() + filled, text.size() - filled,
                taken_ + static_cast<off_t>(filled));
  text.resize(filled);
  taken_ += static_cast<off_t>(filled);
  return text;
}

void Capture::release() {
  constexpr std::size_t chunk = std::size_t{1} << 20;
  dup2(original_, descriptor_);
  while (sendfile(descriptor_, memory_, &taken_, chunk) > 0) {
  }
}

} // namespace lanescope::engine
