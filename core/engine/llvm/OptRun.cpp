#include "core/engine/llvm/OptRun.h"

#include "core/engine/Channel.h"
#include "core/engine/Confinement.h"
#include "core/engine/llvm/Timeline.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Signals.h>

#include <unistd.h>

// LLVMOptDriver installs no header for its entry point.
extern "C" int optMain(int argc, char** argv,
                       llvm::ArrayRef<std::function<void(llvm::PassBuilder&)>> callbacks);

namespace lanescope::engine {
namespace {

struct Recording {
  explicit Recording(const OptRequest& request) : timeline(channel.writer(), transcript, request) {}

  Channel channel{STDOUT_FILENO};
  Transcript transcript{channel.writer()};
  Timeline timeline;
};

/// Never destroyed: LLVM leaves by exit() or by a signal from inside any pass, and the handlers
/// for both still need it.
Recording* recording = nullptr;

} // namespace

int recordOpt(const OptRequest& request) {
  recording = new Recording(request);
  std::atexit([] {
    if (recording->channel.writer().nextStep().value == 0)
      recording->transcript.redirectOutputToErrors();
    recording->transcript.release();
    recording->channel.close();
  });
  // Added before opt adds its own, so that LLVM's backtrace goes to the real standard error.
  llvm::sys::AddSignalHandler(
      [](void*) {
        recording->transcript.release();
        recording->channel.closeAfterCrash();
      },
      nullptr);

  if (request.confined)
    confine();

  std::vector<std::string> words{"opt", "-S"};
  words.insert(words.end(), request.flags.begin(), request.flags.end());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words)
    argv.push_back(word.data());
  argv.push_back(nullptr);

  const std::function<void(llvm::PassBuilder&)> hook = [](llvm::PassBuilder& builder) {
    recording->timeline.attach(builder);
  };
  const int status = optMain(static_cast<int>(words.size()), argv.data(), hook);
  if (status == 0)
    recording->timeline.finish();
  return status;
}

} // namespace lanescope::engine
