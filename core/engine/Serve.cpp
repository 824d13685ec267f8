#include "core/engine/Serve.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#ifdef LANESCOPE_SANITIZED
// An engine ends without freeing, and a confined one is refused the calls that the check makes.
extern "C" int __lsan_is_turned_off() {
  return 1;
} // NOLINT: the sanitizer's name
#endif

namespace lanescope::engine {

bool Skips::takes(std::string_view pass, std::string_view unit) {
  bool taken = false;
  for (plan::Skip& skip : skips_)
    if (skip.pass == pass && skip.unit == unit && skip.earlierRuns-- == 0)
      taken = true;
  return taken;
}

std::vector<std::string> Skips::unmatched(std::string_view why) const {
  std::vector<std::string> sentences;
  for (const plan::Skip& skip : skips_)
    if (skip.earlierRuns >= 0 && !hasSequel_)
      sentences.push_back(skip.pass + " on " + skip.unit +
                          " was not switched off: " + std::string(why));
  return sentences;
}

int serve(int argc, char** argv,
          const std::function<protocol::Catalog(const std::string&)>& catalog,
          const std::function<int(Task&)>& record,
          const std::function<protocol::Accounts(const protocol::Inquiry&)>& answer) try {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (argc != 2 || argv[1] != std::string_view(protocol::serveWord)) {
    std::cerr << "This engine is started by lanescope. Try: lanescope --help\n";
    return 2;
  }
  // Handlers that run at exit still read it.
  static auto* const question = new protocol::Question(protocol::readQuestion(STDIN_FILENO));
  if (question->task)
    return record(*question->task);
  std::cout << (question->inquiry ? protocol::encode(answer(*question->inquiry))
                                  : protocol::encode(catalog(question->catalogOf.value_or(""))));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}

std::vector<char*> makeArguments(const std::string& tool, std::vector<std::string> flags) {
  static std::vector<std::string> words;
  words = std::move(flags);
  words.insert(words.begin(), tool);
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  return arguments;
}

} // namespace lanescope::engine
