#include "core/engine/Request.h"

#include <sys/prctl.h>

#include <csignal>
#include <iostream>
#include <span>
#include <tuple>

namespace lanescope::engine {
namespace {

Request parse(std::span<const std::string> words) {
  Request request{.inputName = words[1], .confined = words[0] == "record-confined"};
  const auto isSetting = [&](const char* name, std::size_t values) {
    return words.size() > values && words[0] == name;
  };
  for (std::size_t used = 2; used > 0;) {
    words = words.subspan(used);
    if (isSetting("skip", 3)) {
      request.skips.add({words[1], words[2], std::stoi(words[3])});
      used = 4;
    } else if (isSetting("target", 3)) {
      std::tie(request.triple, request.cpu, request.features) =
          std::tie(words[1], words[2], words[3]);
      used = 4;
    } else if (isSetting("drive", 4)) {
      std::tie(request.drive, request.program, request.toolchain) =
          std::tie(words[1], words[2], words[3]);
      request.patience = std::stoi(words[4]);
      used = 5;
    } else if (isSetting("file", 1)) {
      request.file = words[1];
      used = 2;
    } else if (isSetting("level", 1)) {
      request.level = static_cast<unsigned>(std::stoi(words[1]));
      used = 2;
    } else if (isSetting("written", 1)) {
      request.written.insert(words[1]);
      used = 2;
    } else if (isSetting("plugins", 0)) {
      request.plugins = true;
      used = 1;
    } else if (isSetting("chunk", 1)) {
      request.chunk = std::stoi(words[1]);
      used = 2;
    } else if (isSetting("lower", 0) || isSetting("try-lower", 0)) {
      request.lowering = words[0] == "lower" ? Request::Lowering::Require : Request::Lowering::Try;
      used = 1;
    } else {
      used = 0;
    }
  }
  request.flags.assign(words.begin(), words.end());
  return request;
}

} // namespace

bool Skips::takes(std::string_view pass, std::string_view unit) {
  bool taken = false;
  for (Skip& skip : skips_)
    if (skip.pass == pass && skip.unit == unit && skip.earlierRuns-- == 0)
      taken = true;
  return taken;
}

std::vector<std::string> Skips::unmatched() const {
  std::vector<std::string> sentences;
  for (const Skip& skip : skips_)
    if (skip.earlierRuns >= 0)
      sentences.push_back(skip.pass + " on " + skip.unit +
                          " was not switched off: LLVM requires it, or it no longer runs");
  return sentences;
}

int serve(int argc, char** argv, const std::function<int(const std::string&)>& catalog,
          const std::function<int(Request&)>& record) try {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "catalog")
    return catalog(words[1]);
  if (words.size() >= 2 && (words[0] == "record" || words[0] == "record-confined")) {
    Request request = parse(words);
    return record(request);
  }
  std::cerr << "This engine is started by lanescope. Try: lanescope --help\n";
  return 2;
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
