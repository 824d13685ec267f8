#include "core/files/Save.h"

#include "core/work/Stop.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>
#include <utility>

namespace lanescope::files {
namespace {

namespace fs = std::filesystem;

/// Takes the place of a file once it is complete. Until then, destroying it leaves no trace.
class Draft {
public:
  explicit Draft(const fs::path& file) : named_(file), target_(file) {
    struct stat old{};
    const bool exists = stat(file.c_str(), &old) == 0;
    check(exists ? access(file.c_str(), W_OK) == 0 : errno == ENOENT && file.has_filename());
    if (exists && S_ISDIR(old.st_mode))
      fail(EISDIR);
    if (exists && !S_ISREG(old.st_mode))
      return;
    while (fs::is_symlink(target_)) // stat() has refused a cycle.
      target_ = target_.parent_path() / fs::read_symlink(target_);
    const fs::path draft =
        target_.parent_path() / (".lanescope-" + std::to_string(std::random_device()()));
    descriptor_ =
        open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    check(descriptor_ >= 0);
    draft_ = draft;
    // Only root may give a file away, and some file systems have neither owners nor modes.
    if (exists && fchown(descriptor_, old.st_uid, old.st_gid) != 0)
      std::ignore = fchown(descriptor_, geteuid(), old.st_gid);
    if (exists)
      fchmod(descriptor_, old.st_mode & ALLPERMS);
  }

  ~Draft() {
    if (descriptor_ >= 0)
      close(descriptor_);
    if (!draft_.empty())
      unlink(draft_.c_str());
  }

  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// A device or a pipe, which has no draft.
  bool isStream() const { return draft_.empty(); }

  void write(std::string_view bytes) {
    constexpr std::size_t mostAtOnce = 8 << 20;
    if (isStream())
      descriptor_ = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
    check(descriptor_ >= 0);
    while (!bytes.empty()) {
      work::checkStop();
      const ssize_t written =
          ::write(descriptor_, bytes.data(), std::min(bytes.size(), mostAtOnce));
      check(written >= 0 || errno == EINTR);
      bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
  }

  void commit() {
    check(isStream() || fsync(descriptor_) == 0);
    check(close(std::exchange(descriptor_, -1)) == 0);
    work::checkStop();
    check(isStream() || rename(draft_.c_str(), target_.c_str()) == 0);
    draft_.clear();
  }

private:
  [[noreturn]] void fail(int reason) const {
    throw std::system_error(reason, std::generic_category(), "cannot write " + named_.string());
  }

  void check(bool succeeded) const {
    if (!succeeded)
      fail(errno);
  }

  fs::path named_;
  fs::path target_;
  fs::path draft_;
  int descriptor_ = -1;
};

} // namespace

void save(const fs::path& file, std::string_view bytes) {
  Draft draft(file);
  draft.write(bytes);
  draft.commit();
}

void checkWritable(const fs::path& file, std::size_t bytes) {
  if (Draft draft(file); !draft.isStream())
    draft.write(std::string(bytes, '\n'));
}

} // namespace lanescope::files
