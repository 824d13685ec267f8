#include "core/sandbox/Child.h"

#include "core/sandbox/Relay.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

namespace lanescope::sandbox {
namespace {

/// LANDLOCK_ACCESS_FS_TRUNCATE, which older headers lack, and the first ABI that has it.
constexpr std::uint64_t truncation = std::uint64_t{1} << 14;
constexpr long firstWithTruncation = 3;
/// The loader splits LD_PRELOAD at blanks, so the guard is not named by its path.
constexpr int guardDescriptor = 3;

/// Lets a process write below `folder` and to /dev/null. None if the kernel lacks Landlock.
Descriptor landlockRules(const std::filesystem::path& folder) {
  static const long abi =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  const std::uint64_t changes = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                LANDLOCK_ACCESS_FS_MAKE_REG |
                                (abi >= firstWithTruncation ? truncation : 0);
  const landlock_ruleset_attr handled{changes};
  const auto made =
      folder.empty() ? -1 : syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
  if (made < 0)
    return {};
  Descriptor rules(static_cast<int>(made), "");
  for (const auto& [path, access] :
       {std::pair(folder, changes), {"/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE}}) {
    const Descriptor parent = Descriptor::open(path, O_PATH);
    const landlock_path_beneath_attr rule{access, parent.get()};
    if (syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
      return {};
  }
  return rules;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

/// All that the child needs between fork and exec, where it must not allocate.
struct Launch {
  explicit Launch(const Command& command) : words(command.words), folder(command.folder) {
    for (const Descriptor& stream : command.streams)
      inherited.push_back(stream.get() < 0 ? Descriptor::open("/dev/null", O_RDWR) : stream);
    Environment environment = command.environment;
    if (command.confined) {
      static const std::array filters{filterForTool(false), filterForTool(true)};
      rules = landlockRules(command.writable);
      filter = filters.at(rules.get() < 0 ? 0 : 1);
      environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"; // That would start a program.
      if (command.plugins == Plugins::Refused) {
        inherited.push_back(Descriptor::open(ownFolder() / "lanescope-guard.so", O_RDONLY));
        environment["LD_PRELOAD"] = "/proc/self/fd/" + std::to_string(guardDescriptor);
      }
    }
    if (!command.more.empty())
      inherited.resize(Command::firstOfMore, inherited.front());
    inherited.insert(inherited.end(), command.more.begin(), command.more.end());
    // None may be overwritten before its turn comes.
    for (Descriptor& each : inherited)
      if (each.get() < std::ssize(inherited))
        each = {fcntl(each.get(), F_DUPFD_CLOEXEC, static_cast<int>(inherited.size())),
                "cannot pass a file on"};
    for (const auto& [name, value] : environment)
      variables.push_back(name + '=' + value);
  }

  /// Returns only on failure.
  void enter(char** arguments, char** environment) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    signal(SIGPIPE, SIG_DFL);
    const rlimit noCore{};
    if (setpgid(0, 0) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
        setrlimit(RLIMIT_CORE, &noCore) != 0 || (!folder.empty() && chdir(folder.c_str()) != 0))
      return;
    if (!filter.empty() &&
        (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
         (rules.get() >= 0 && syscall(SYS_landlock_restrict_self, rules.get(), 0) != 0)))
      return;
    for (int target = 0; target < std::ssize(inherited); ++target)
      if (dup2(inherited[target].get(), target) < 0 || fcntl(target, F_SETFD, 0) != 0)
        return;
    const rlimit size{mostBytesWritten, mostBytesWritten};
    const sock_fprog program{static_cast<unsigned short>(filter.size() / sizeof(sock_filter)),
                             reinterpret_cast<sock_filter*>(filter.data())};
    if (filter.empty() || (setrlimit(RLIMIT_FSIZE, &size) == 0 &&
                           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0))
      execve(arguments[0], arguments, environment);
  }

  std::vector<std::string> words;
  std::vector<std::string> variables;
  std::filesystem::path folder;
  std::vector<Descriptor> inherited;
  Descriptor rules;
  std::string filter;
  pid_t parent = getpid();
};

} // namespace

Environment ownEnvironment() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry)
    if (const char* equals = std::strchr(*entry, '='))
      environment[std::string(*entry, static_cast<std::size_t>(equals - *entry))] = equals + 1;
  return environment;
}

std::string Command::spelling() const {
  std::string line;
  for (const std::string& word : words)
    line += (line.empty() ? "" : " ") + quote(word);
  return line;
}

std::string Exit::describe() const {
  switch (kind) {
  case Kind::Exited:
    return "exited with status " + std::to_string(code);
  case Kind::Signalled:
    return std::string("died (") + strsignal(code) + ')';
  case Kind::Refused:
    return "tried to start a program, load code or use the network";
  case Kind::TimedOut:
    return "was stopped after " + std::to_string(code) + " s; --timeout gives it longer";
  case Kind::Cancelled:
    break;
  }
  return "was cancelled";
}

Child::Child(const Command& command) {
  Launch launch(command);
  std::vector<char*> arguments = pointersTo(launch.words);
  std::vector<char*> environment = pointersTo(launch.variables);
  // With vfork, the child's errno is ours to read, and a large window is not copied.
  volatile int failure = 0;
  // NOLINTBEGIN(bugprone-unsafe-functions): enter() makes system calls and nothing else
  id_ = vfork();
  // NOLINTEND(bugprone-unsafe-functions)
  if (id_ == 0) {
    launch.enter(arguments.data(), environment.data());
    failure = errno;
    _exit(EXIT_FAILURE);
  }
  if (id_ < 0 || failure != 0) {
    const int reason = id_ < 0 ? errno : failure;
    bury();
    throw std::system_error(reason, std::generic_category(), "cannot start " + command.words.at(0));
  }
}

Child::~Child() {
  bury();
}

int Child::bury() {
  int status = 0;
  if (const pid_t id = std::exchange(id_, -1); id > 0) {
    kill(-id, SIGKILL);
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
  }
  return status;
}

Exit Child::wait(std::chrono::seconds patience, const std::stop_token& stop,
                 const std::function<void()>& meanwhile) {
  constexpr int millisecondsBetweenLooks = 20;
  const Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)), "cannot wait");
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (pollfd ended{process.get(), POLLIN, 0}; poll(&ended, 1, millisecondsBetweenLooks) <= 0;)
    if (stop.stop_requested() || std::chrono::steady_clock::now() > deadline) {
      bury();
      return {stop.stop_requested() ? Exit::Kind::Cancelled : Exit::Kind::TimedOut,
              static_cast<int>(patience.count())};
    } else if (meanwhile) {
      meanwhile();
    }
  const int status = bury();
  if (WIFEXITED(status))
    return {Exit::Kind::Exited, WEXITSTATUS(status)};
  return {WTERMSIG(status) == SIGSYS ? Exit::Kind::Refused : Exit::Kind::Signalled,
          WTERMSIG(status)};
}

Captured capture(Command command, std::string_view input, std::chrono::seconds patience,
                 const std::stop_token& stop) {
  command.streams = {Descriptor::inMemory(input), Descriptor::inMemory(), Descriptor::inMemory()};
  const Exit exit = Child(command).wait(patience, stop);
  return {exit, command.streams[1].contents(), command.streams[2].contents()};
}

std::string quote(std::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) ||
           std::string_view("-_=+,./:@%").find(static_cast<char>(c)) != std::string_view::npos;
  });
  if (plain)
    return std::string(word);
  std::string quoted = "'";
  for (const char c : word)
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

std::filesystem::path ownFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

} // namespace lanescope::sandbox
