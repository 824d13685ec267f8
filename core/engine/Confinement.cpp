#include "core/engine/Confinement.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <system_error>

namespace lanescope::engine {
namespace {

// clang-format off
constexpr std::array harmless{
    // Descriptors that are already open.
    "read", "pread64", "write", "writev", "sendfile", "lseek", "close", "dup2", "dup3", "fstat",
    "fstatfs", "getdents64",
    // Looking at files.
    "stat", "lstat", "newfstatat", "statx", "access", "faccessat", "faccessat2", "readlink",
    "readlinkat", "getcwd",
    // Memory, threads, signals and time.
    "brk", "munmap", "mremap", "madvise", "futex", "rseq", "set_robust_list", "sched_yield",
    "sched_getaffinity", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
    "restart_syscall", "clock_gettime", "clock_nanosleep", "gettimeofday", "exit", "exit_group",
    // Facts about the process and the machine.
    "getpid", "gettid", "getuid", "geteuid", "getrusage", "getrandom", "sysinfo", "uname"};
// clang-format on

void check(int status) {
  if (status < 0)
    throw std::system_error(-status, std::generic_category(),
                            "cannot confine the compiler; --trust runs it without confinement");
}

} // namespace

void confine() {
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(
      seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release);
  check(filter ? 0 : -ENOSYS);
  const auto allowIf = [&](const char* call, unsigned argument, scmp_datum_t mask,
                           scmp_datum_t value) {
    const scmp_arg_cmp condition{argument, SCMP_CMP_MASKED_EQ, mask, value};
    check(seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(call),
                                 1, &condition));
  };

  for (const char* call : harmless)
    check(seccomp_rule_add(filter.get(), SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(call), 0));
  allowIf("openat", 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY);
  allowIf("mmap", 2, PROT_EXEC, 0);
  allowIf("mprotect", 2, PROT_EXEC, 0);
  allowIf("clone", 0, CLONE_THREAD, CLONE_THREAD);
  allowIf("tgkill", 0, ~scmp_datum_t{0}, static_cast<scmp_datum_t>(getpid()));
  // A filter cannot see clone3's flags. Told that it does not exist, the C library uses clone.
  check(seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0));

  check(seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_TSYNC, 1));
  check(seccomp_load(filter.get()));
}

} // namespace lanescope::engine
