// QProcess starts a child with clone(CLONE_VM | CLONE_VFORK | CLONE_PIDFD), which ThreadSanitizer
// takes for a fork and does not survive. Under that sanitizer, this makes it one.
#include <sys/syscall.h>
#include <unistd.h>

extern "C" int clone(int (*child)(void*), void* /*stack*/, int /*flags*/, void* argument,
                     int* descriptor) {
  const pid_t process = fork();
  if (process == 0)
    _exit(child(argument));
  if (process > 0)
    *descriptor = static_cast<int>(syscall(SYS_pidfd_open, process, 0));
  return process;
}
