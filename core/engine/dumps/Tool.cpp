#include "core/engine/dumps/Tool.h"

#include "core/text/Lines.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <regex>

namespace lanescope::engine {

using sandbox::Descriptor;
using sandbox::Exit;

namespace {

/// " in PASS on UNIT", from the last line of a stack dump that names both; or nothing.
std::string placeOfCrash(const std::string& said) {
  static const std::regex running(R"(^Running pass ["'](.+)["'] on \w+ ["']@?(.*)["'])");
  constexpr std::size_t longest = 500;
  const std::string line = said.substr(std::min(said.rfind("Running pass "), said.size()), longest);
  std::smatch found;
  return std::regex_search(line, found, running) ? " in " + found[1].str() + " on " + found[2].str()
                                                 : "";
}

} // namespace

Tool::Tool(const Task& task, const std::string& name) : task_(task) {

  const toolchain::Toolchain tools{task.toolchain};
  path_ = tools.find(name);
  if (path_.empty())
    throw ToolFailure("error: there is no " + name + " in " + tools.bin().string() +
                          (tools.isOwn() ? ". Name the folder that has it with --toolchain" : ""),
                      false);
  try {
    version_ = toolchain::ToolVersion::of(path_);
  } catch (const std::runtime_error& error) {
    // Another project's tool need not say which LLVM it has.
    if (path_.filename() == "mlir-opt" || !path_.filename().string().ends_with("-opt"))
      throw ToolFailure(std::string("error: ") + error.what(), false);
  }
  if (version_.major > 0 && version_.major < toolchain::ToolVersion::oldestSupported)
    throw ToolFailure("error: " + path_.string() + " --version says LLVM " + version_.number +
                          ", which is too old. Lanescope reads the dumps of LLVM 19 and later",
                      false);
}

std::string Tool::title() const {
  return (version_.number.empty() ? "" : "LLVM " + version_.number + ", ") + path_.string();
}

Tool::Result Tool::run(std::vector<std::string> flags, std::string_view input,
                       const std::function<void(std::string_view)>& hear) const {
  flags.insert(flags.begin(), path_);
  sandbox::Command command{
      .words = std::move(flags),
      .confined = task_.confined && toolchain::Toolchain{task_.toolchain}.canConfine(path_),
      .plugins = task_.plugins ? sandbox::Plugins::Allowed : sandbox::Plugins::Refused};
  // What a script is made to write by a relative name then lands where it does no harm.
  std::optional<sandbox::Scratch> scratch;
  if (task_.confined && !command.confined && !task_.plugins)
    command.folder = scratch.emplace().path();
  std::array<int, 2> ends{-1, -1};
  std::ignore = pipe2(ends.data(), O_CLOEXEC);
  const Descriptor errors(ends[0], "cannot make a pipe");
  command.streams = {Descriptor::inMemory(input), Descriptor::inMemory(), Descriptor(ends[1], "")};
  fcntl(errors.get(), F_SETPIPE_SZ, 1 << 20);
  sandbox::Child child(command);
  command.streams[2] = {};

  const auto finish = [&](Exit exit) {
    return Result{exit, command.streams[1].contents(), command.spelling()};
  };
  std::string buffer(1 << 20, '\0');
  for (pollfd ready{errors.get(), POLLIN, 0};;) {
    if (poll(&ready, 1, 1000 * task_.patienceSeconds) == 0)
      return finish({Exit::Kind::TimedOut, task_.patienceSeconds});
    const ssize_t got = read(errors.get(), buffer.data(), buffer.size());
    if (got <= 0)
      return finish(child.wait(std::chrono::seconds(task_.patienceSeconds)));
    hear(std::string_view(buffer).substr(0, static_cast<std::size_t>(got)));
    // LLVM writes its dumps a word at a time, and waking for each would take longer than they do.
    constexpr ssize_t little = 1 << 14;
    if (got < little)
      usleep(500);
  }
}

void Tool::check(const Result& result, std::string said) const {
  if (result.exit.succeeded())
    return;
  const auto replace = [&](const std::string& old, const std::string& now) {
    for (std::size_t at = 0; (at = said.find(old, at)) != std::string::npos; at += now.size())
      said.replace(at, old.size(), now);
  };
  replace(path_.string() + ": error: " + path_.string() + ": ", "");
  replace(path_.string() + ": ", "");
  if (!task_.file.empty())
    replace(task_.file + ':', "<stdin>:");
  const bool refused = result.exit.kind == Exit::Kind::Refused;
  const bool ownWords = result.exit.kind == Exit::Kind::Exited && !text::trim(said).empty();
  const std::string ending = path_.filename().string() + ' ' + result.exit.describe() +
                             placeOfCrash(said) +
                             (refused ? ". If you trust the file, add --trust" : "");
  throw ToolFailure((ownWords ? said + ending : "error: " + ending + '\n' + said) +
                        "\ncommand: " + result.command,
                    result.exit.kind == Exit::Kind::Signalled &&
                        said.find("LLVM ERROR: ") == std::string::npos);
}

} // namespace lanescope::engine
