#include "core/sandbox/Confinement.h"

#include "core/sandbox/Descriptor.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <span>
#include <system_error>

namespace lanescope::sandbox {
namespace {

// clang-format off
constexpr std::array harmless{
    // Descriptors that are already open.
    "read", "pread64", "write", "writev", "sendfile", "lseek", "close", "dup2", "dup3", "fstat",
    "fstatfs", "getdents64", "poll", "ppoll",
    // Looking at files.
    "stat", "lstat", "newfstatat", "statx", "access", "faccessat", "faccessat2", "readlink",
    "readlinkat", "getcwd",
    // Memory, threads, signals and time.
    "brk", "munmap", "mremap", "madvise", "futex", "rseq", "set_robust_list", "sched_yield",
    "sched_getaffinity", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
    "restart_syscall", "clock_gettime", "clock_nanosleep", "gettimeofday", "exit", "exit_group",
    "clock_getres", "times",
    // Facts about the process and the machine.
    "getpid", "gettid", "getuid", "geteuid", "getrusage", "getrandom", "sysinfo", "uname"};

/// What a program needs to start, and what the text filters use besides.
constexpr std::array startUp{
    "execve", "arch_prctl", "set_tid_address", "prlimit64", "mmap", "mprotect", "getgid", "getegid",
    "dup", "pipe2", "fadvise64", "copy_file_range", "statfs", "tgkill", "prctl", "seccomp",
    "readv", "splice"};

/// Landlock sees all of these. It would not see chmod or truncate.
constexpr std::array writing{
    "mkdir", "mkdirat", "rmdir", "unlink", "unlinkat", "rename", "renameat", "renameat2",
    "ftruncate", "fallocate", "pwrite64", "umask", "chdir", "fchdir"};
// clang-format on

class Filter {
public:
  explicit Filter(std::uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {
    check(context_ ? 0 : -ENOSYS);
  }

  void add(std::uint32_t action, const char* call) {
    check(seccomp_rule_add(context_.get(), action, seccomp_syscall_resolve_name(call), 0));
  }

  void addIf(std::uint32_t action, const char* call, unsigned argument, scmp_datum_t mask,
             scmp_datum_t value) {
    const scmp_arg_cmp condition{argument, SCMP_CMP_MASKED_EQ, mask, value};
    check(seccomp_rule_add_array(context_.get(), action, seccomp_syscall_resolve_name(call), 1,
                                 &condition));
  }

  void allow(std::span<const char* const> calls) {
    for (const char* call : calls)
      add(SCMP_ACT_ALLOW, call);
  }

  void allowComputing() {
    allow(harmless);
    addIf(SCMP_ACT_ALLOW, "openat", 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY);
    addIf(SCMP_ACT_ALLOW, "clone", 0, CLONE_THREAD, CLONE_THREAD);
    // A filter cannot see clone3's flags. Told that it does not exist, the C library uses clone.
    add(SCMP_ACT_ERRNO(ENOSYS), "clone3");
  }

  void load() {
    check(seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_TSYNC, 1));
    check(seccomp_load(context_.get()));
  }

  std::string program() const {
    const Descriptor file = Descriptor::inMemory();
    check(seccomp_export_bpf(context_.get(), file.get()));
    return file.contents();
  }

private:
  static void check(int status) {
    if (status < 0)
      throw std::system_error(-status, std::generic_category(),
                              "cannot confine the compiler; --trust runs it without confinement");
  }

  std::unique_ptr<void, decltype(&seccomp_release)> context_;
};

constexpr scmp_datum_t allBits = ~scmp_datum_t{0};

} // namespace

void confine(Plugins plugins) {
  Filter filter(SCMP_ACT_ERRNO(EPERM));
  filter.allowComputing();
  for (const char* call : {"mmap", "mprotect"})
    filter.addIf(SCMP_ACT_ALLOW, call, 2, plugins == Plugins::Refused ? PROT_EXEC : 0, 0);
  filter.addIf(SCMP_ACT_ALLOW, "prlimit64", 0, allBits, 0); // Its own, within their hard limits.
  filter.addIf(SCMP_ACT_ALLOW, "tgkill", 0, allBits, static_cast<scmp_datum_t>(getpid()));
  filter.load();
}

std::string filterForTool(bool writes) {
  Filter filter(SCMP_ACT_ERRNO(EPERM));
  filter.allowComputing();
  filter.allow(startUp);
  for (const scmp_datum_t command : {F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC})
    filter.addIf(SCMP_ACT_ALLOW, "fcntl", 1, allBits, command);
  filter.add(SCMP_ACT_ERRNO(ENOTTY), "ioctl");
  if (writes) {
    filter.allow(writing);
    filter.addIf(SCMP_ACT_ALLOW, "utimensat", 1, allBits, 0); // Of an open file, for touch.

    // O_TRUNC empties a file even if it is not opened for writing, which Landlock does not see
    // before Linux 6.2.
    for (const scmp_datum_t mode : {O_WRONLY, O_RDWR})
      filter.addIf(SCMP_ACT_ALLOW, "openat", 2, O_ACCMODE, mode);
    // sed -i, and Rust's cp and mkdir, must think that these worked.
    for (const char* call : {"chmod", "fchmod", "fchmodat"})
      filter.add(SCMP_ACT_ERRNO(0), call);
  }
  filter.addIf(SCMP_ACT_KILL_PROCESS, "clone", 0, CLONE_THREAD, 0);
  for (const char* call : {"fork", "vfork", "socket"})
    filter.add(SCMP_ACT_KILL_PROCESS, call);
  return filter.program();
}

void forbidNewCode() {
  Filter filter(SCMP_ACT_ALLOW);
  for (const char* call : {"mmap", "mprotect"})
    filter.addIf(SCMP_ACT_KILL_PROCESS, call, 2, PROT_EXEC, PROT_EXEC);
  filter.add(SCMP_ACT_KILL_PROCESS, "execve");
  filter.load();
}

} // namespace lanescope::sandbox
