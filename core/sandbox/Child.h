// Another program, started without a shell and perhaps confined. It dies with the thread that
// started it, and takes what it started along.
#pragma once

#include "core/sandbox/Confinement.h"
#include "core/sandbox/Descriptor.h"

#include <sys/types.h>

#include <array>
#include <chrono>
#include <functional>
#include <map>
#include <stop_token>
#include <vector>

namespace lanescope::sandbox {

using Environment = std::map<std::string, std::string>;

Environment ownEnvironment();

struct Command {
  /// For a shell, and for messages.
  std::string spelling() const;

  /// The first is the program's path.
  std::vector<std::string> words;
  Environment environment = ownEnvironment();
  /// Empty for the present one.
  std::filesystem::path folder;
  /// Standard input, output and error. One that is not given is /dev/null.
  std::array<Descriptor, 3> streams;
  /// They get the numbers from `firstOfMore` on.
  std::vector<Descriptor> more;
  static constexpr int firstOfMore = 4;
  /// A confined tool cannot start a program, load code, use the network, or write outside
  /// `writable`, which may be empty.
  bool confined = false;
  std::filesystem::path writable;
  Plugins plugins = Plugins::Refused;
};

struct Exit {
  enum class Kind : std::uint8_t { Exited, Signalled, Refused, TimedOut, Cancelled };

  bool succeeded() const { return kind == Kind::Exited && code == 0; }
  /// Such as "exited with status 1".
  std::string describe() const;

  Kind kind = Kind::Exited;
  /// The status, the signal, or the seconds waited.
  int code = 0;
};

class Child {
public:
  /// Throws std::system_error if it cannot be started.
  explicit Child(const Command& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Calls `meanwhile` many times a second.
  Exit wait(std::chrono::seconds patience, const std::stop_token& stop = {},
            const std::function<void()>& meanwhile = {});

private:
  int bury();

  pid_t id_ = -1;
};

struct Captured {
  Exit exit;
  std::string output;
  std::string errors;
};

Captured capture(Command command, std::string_view input, std::chrono::seconds patience,
                 const std::stop_token& stop = {});

/// The word as a POSIX shell must be given it.
std::string quote(std::string_view word);

/// The folder of the running program, where its helpers lie.
std::filesystem::path ownFolder();

} // namespace lanescope::sandbox
