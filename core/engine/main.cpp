// lanescope-engine: the child process that runs the compiler. Lanescope starts it; people do not.
//
//   lanescope-engine record|record-confined NAME [opt's flags]   module in, trace packets out
//   lanescope-engine catalog TRIPLE                              pass and CPU names out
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
  if (words.size() >= 2 && (words[0] == "record" || words[0] == "record-confined"))
    return recordOpt({.inputName = words[1],
                      .flags = {words.begin() + 2, words.end()},
                      .confined = words[0] == "record-confined"});
  std::cerr << "lanescope-engine is started by lanescope. Try: lanescope --help\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
