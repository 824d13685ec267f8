#include "core/runtime/Reporter.h"

#include "core/engine/decoder/DeviceModule.h"
#include "core/sandbox/Descriptor.h"

#include <sys/resource.h>
#include <unistd.h>

#include <mutex>
#include <set>

namespace lanescope::runtime {
namespace {

/// -1 if there is none.
int jobDescriptor() {
  static const int descriptor = [] {
    const char* const number = std::getenv(launch::jobVariable);
    return number ? static_cast<int>(std::strtol(number, nullptr, 10)) : -1;
  }();
  return descriptor;
}

void printLine(const std::string& text, launch::CallStack stack = {}) {
  for (launch::Place& place : stack)
    place.function = engine::demangled(place.function);
  std::fprintf(stderr, "lanescope: %s\n%s", text.c_str(),
               stack.empty() ? "" : (describe(stack) + '\n').c_str());
}

} // namespace

const launch::Job& job() {
  // Never destroyed, since a program may use the device until its last destructor has run.
  static const launch::Job& given = *[] {
    auto* const read = new launch::Job;
    if (isWatched())
      *read = launch::decodeJob(sandbox::Descriptor(dup(jobDescriptor()), "the job").contents());
#ifndef LANESCOPE_SANITIZED
    if (const rlim_t bytes = rlim_t{read->memoryMiB} << 20; bytes > 0) {
      const rlimit memory{bytes, bytes};
      setrlimit(RLIMIT_DATA, &memory);
    }
#endif
    return read;
  }();
  return given;
}

bool isWatched() {
  return jobDescriptor() >= 0;
}

void send(std::string_view bytes) {
  while (isWatched() && !bytes.empty()) {
    const ssize_t written = write(jobDescriptor() + 1, bytes.data(), bytes.size());
    bytes.remove_prefix(written > 0 ? written : bytes.size());
  }
}

void tell(const launch::Record& record) {
  if (isWatched())
    return send(launch::encode(record));
  for (launch::Finding finding : record.findings) {
    if (record.launched)
      finding.launch = 0;
    printLine(describe(finding), finding.at.stack);
  }
  if (record.failure)
    printLine(record.failure->text, record.failure->stack);
  if (!record.note.empty())
    printLine(record.note);
}

void note(const std::string& text) {
  constexpr std::size_t mostNotes = 20;
  static std::mutex mutex;
  static auto& told = *new std::set<std::string>;
  if (const std::scoped_lock lock(mutex); told.size() < mostNotes && told.insert(text).second)
    tell({.note = text});
}

void giveUp(launch::Failure failure, int status) {
  std::fflush(nullptr);
  tell({.failure = std::move(failure)});
  std::_Exit(status);
}

} // namespace lanescope::runtime
