#include "core/engine/llvm/Recording.h"

#include "core/sandbox/Confinement.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Signals.h>

namespace lanescope::engine {

Recording& Recording::start(Task& task) {
  static auto* const recording = new Recording{task};
  if (task.handover)
    recording->writer.takePart(*task.handover);
  std::atexit([] {
    if (recording->writer.nextStep().value == 0)
      recording->transcript.redirectOutputToErrors();
    recording->transcript.release();
    recording->channel.close();
  });
  // Added before the driver adds its own, so that LLVM's backtrace goes to the real standard error.
  llvm::sys::AddSignalHandler(
      [](void*) {
        recording->transcript.release();
        recording->channel.closeAfterCrash();
      },
      nullptr);
  if (task.confined)
    sandbox::confine(task.plugins ? sandbox::Plugins::Allowed : sandbox::Plugins::Refused);
  recording->writer.setCompiler({"LLVM " LLVM_VERSION_STRING ", built in",
                                 {LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, LLVM_VERSION_PATCH}});
  return *recording;
}

void Recording::warnOfSkips() {
  for (const std::string& sentence : skips.unmatched())
    transcript.warn(sentence);
}

} // namespace lanescope::engine
