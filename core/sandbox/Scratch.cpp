#include "core/sandbox/Scratch.h"

#include "core/sandbox/Descriptor.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <system_error>

namespace lanescope::sandbox {
namespace {

namespace fs = std::filesystem;

/// The folder that holds all of this process's. A janitor waits on a pipe that only we hold open,
/// and removes the folder when that closes, which even SIGKILL brings about.
class Root {
public:
  Root() {
    std::string name = (fs::canonical(fs::temp_directory_path()) / "lanescope-XXXXXX").string();
    std::array<int, 2> ends{};
    if (!mkdtemp(name.data()) || pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a scratch folder");
    path = name;
    const Descriptor reading(ends[0], "");
    lifeline_ = {ends[1], ""};

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, reading.get(), STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t apart; // So that a signal to our whole group spares it.
    posix_spawnattr_init(&apart);
    posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETSID);
    std::array<std::string, 3> words{"sh", "-c", R"(read -r _; exec /bin/rm -rf -- "$0")"};
    const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                         name.data()};
    if (posix_spawn(&janitor_, "/bin/sh", &streams, &apart, arguments.data(), nullptr) != 0)
      janitor_ = -1;
    posix_spawnattr_destroy(&apart);
    posix_spawn_file_actions_destroy(&streams);
  }

  ~Root() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
    lifeline_ = {};
    if (janitor_ > 0)
      waitpid(janitor_, nullptr, 0);
  }

  fs::path path;

private:
  Descriptor lifeline_;
  pid_t janitor_ = -1;
};

} // namespace

Scratch::Scratch() {
  static const Root root;
  static std::atomic<unsigned> count;
  path_ = root.path / std::to_string(++count);
  fs::create_directory(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool Scratch::holds(const fs::path& path) const {
  const fs::path normal = path.lexically_normal();
  return (normal.string() + '/').starts_with(path_.string() + '/');
}

} // namespace lanescope::sandbox
