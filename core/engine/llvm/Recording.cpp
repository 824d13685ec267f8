#include "core/engine/llvm/Recording.h"

#include "core/sandbox/Confinement.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Signals.h>

namespace lanescope::engine {

Recording& Recording::start(Request& request) {
  static auto* const recording = new Recording{request};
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
  if (request.confined)
    sandbox::confine(request.plugins ? sandbox::Plugins::Allowed : sandbox::Plugins::Refused);
  recording->writer.setCompiler("LLVM " LLVM_VERSION_STRING ", built in");
  return *recording;
}

} // namespace lanescope::engine
