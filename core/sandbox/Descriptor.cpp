#include "core/sandbox/Descriptor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace lanescope::sandbox {

Descriptor::Descriptor(int opened, const std::string& what) {
  if (opened < 0)
    throw std::system_error(errno, std::generic_category(), what);
  number_ = {new int(opened), [](const int* number) {
               close(*number);
               delete number;
             }};
}

Descriptor Descriptor::open(const std::filesystem::path& file, int flags) {
  return {::open(file.c_str(), flags | O_CLOEXEC, 0666), "cannot open " + file.string()};
}

Descriptor Descriptor::inMemory(std::string_view contents) {
  Descriptor file(memfd_create("lanescope", MFD_CLOEXEC), "cannot make a file in memory");
  for (std::size_t done = 0; done < contents.size();) {
    const ssize_t written = pwrite(file.get(), contents.data() + done, contents.size() - done,
                                   static_cast<off_t>(done));
    if (written < 0)
      throw std::system_error(errno, std::generic_category(), "cannot fill a file in memory");
    done += static_cast<std::size_t>(written);
  }
  return file;
}

std::size_t Descriptor::size() const {
  struct stat status{};
  return fstat(get(), &status) == 0 ? status.st_size : 0;
}

std::string Descriptor::contents(std::size_t from) const {
  struct stat status{};
  fstat(get(), &status);
  std::string text(std::max(static_cast<std::size_t>(status.st_size), from) - from, '\0');
  std::size_t done = 0;
  for (ssize_t got = 1; got > 0 && done < text.size(); done += std::max<ssize_t>(got, 0))
    got = pread(get(), text.data() + done, text.size() - done, static_cast<off_t>(from + done));
  text.resize(done);
  return text;
}

} // namespace lanescope::sandbox
