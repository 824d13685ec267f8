// lanescope-engine: the child process that runs the compiler. Lanescope starts it; people do not.
//
//   lanescope-engine record|record-confined NAME [skip PASS UNIT N]... [opt's flags]
//       module in, trace packets out
//   lanescope-engine catalog TRIPLE
//       pass and CPU names out
#include "core/engine/llvm/Catalog.h"
#include "core/engine/llvm/OptRun.h"

#include <sys/prctl.h>

#include <csignal>
#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  using namespace lanescope::engine;
  prctl(PR_SET_PDEATHSIG, SIGKILL);

  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "catalog")
    return printCatalog(words[1]);
  if (words.size() >= 2 && (words[0] == "record" || words[0] == "record-confined")) {
    OptRequest request{.inputName = words[1], .confined = words[0] == "record-confined"};
    auto next = words.begin() + 2;
    for (; words.end() - next > 3 && *next == "skip"; next += 4)
      request.skips.push_back({next[1], next[2], std::stoi(next[3])});
    request.flags.assign(next, words.end());
    return recordOpt(request);
  }
  std::cerr << "lanescope-engine is started by lanescope. Try: lanescope --help\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
