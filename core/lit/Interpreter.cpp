#include "core/lit/Interpreter.h"

#include "core/lit/Invocation.h"

#include <fcntl.h>
#include <glob.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <span>

namespace lanescope::lit {
namespace {

namespace fs = std::filesystem;
using sandbox::Descriptor;
using sandbox::Exit;

std::vector<std::string> expandGlob(const fs::path& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> names(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return names;
}

std::string contentsOf(const fs::path& file) {
  return Descriptor::open(file, O_RDONLY | O_NONBLOCK).contents();
}

/// FileCheck's flags, from FILECHECK_OPTS and then its arguments.
std::vector<std::string> flagsOf(const sandbox::Command& command) {
  std::vector<std::string> flags;
  if (const auto given = command.environment.find("FILECHECK_OPTS");
      given != command.environment.end())
    flags = splitStages(given->second).value_or(std::vector<Stage>(1)).front().words;
  flags.insert(flags.end(), command.words.begin() + 1, command.words.end());
  return flags;
}

} // namespace

Interpreter::Interpreter(const input::Input& test, const Context& context)
    : context_(context), folder_(scratch_.path()), environment_(context.settings.environment) {
  const fs::path file = test.path.toStdString();
  paths_ = {file, file.empty() ? folder_ : file.parent_path(), folder_};
  if (!test.isAsOnDisk()) {
    paths_.file = folder_ / test.fileName().toStdString();
    std::ofstream(paths_.file, std::ios::binary).write(test.bytes.data(), test.bytes.size());
  }
  const sandbox::Environment own = sandbox::ownEnvironment();
  for (const auto& [name, value] : own)
    if (!context.settings.fromLit && (context.trusted || name == "PATH" ||
                                      name == "LD_LIBRARY_PATH" || name == "FILECHECK_OPTS"))
      environment_.emplace(name, value);
  if (!context.settings.fromLit || !context.toolchain.isOwn())
    environment_["PATH"] = context.toolchain.bin().string() + ':' + environment_["PATH"];
  environment_["TMPDIR"] = folder_;
}

sandbox::Command Interpreter::commandFor(const Stage& stage, const Call& call) const {
  sandbox::Command command{
      .words = {locate(call)},
      .environment = call.clearsEnvironment ? sandbox::Environment() : environment_,
      .folder = folder_,
      .confined = !context_.trusted && context_.toolchain.canConfine(locate(call)),
      .writable = scratch_.path()};
  for (const std::string& word : call.arguments) {
    const auto matches =
        stage.globs.contains(word) ? expandGlob(resolve(word)) : std::vector<std::string>();
    command.words.insert(command.words.end(), matches.begin(), matches.end());
    if (matches.empty())
      command.words.push_back(paths_.expand(word));
  }
  for (const auto& [name, value] : call.variables) {
    command.environment.erase(name);
    if (value)
      command.environment[name] = paths_.expand(*value);
  }
  if (call.expectsCrash)
    command.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1";
  return command;
}

bool Interpreter::runBuiltIn(const Call& call) {
  if (call.program == "export")
    for (const auto& [name, value] : Call({.words = call.arguments}).variables)
      environment_[name] = paths_.expand(value.value_or(""));
  if (call.program != "cd")
    return true;
  if (call.arguments.size() != 1 || !fs::is_directory(resolve(call.arguments.front())))
    return false;
  folder_ = fs::canonical(resolve(call.arguments.front()));
  return true;
}

bool Interpreter::runStage(const Stage& stage, Streams streams, LineResult& result) {
  const Descriptor log = streams[2];
  for (const Redirection& redirection : stage.redirections) {
    using enum Redirection::Kind;
    const int copied = redirection.target == "/dev/stdout"   ? 1
                       : redirection.target == "/dev/stderr" ? 2
                       : redirection.kind == Duplicate       ? redirection.target.front() - '0'
                                                             : -1;
    if (std::max(redirection.descriptor, copied) >= std::ssize(streams))
      throw Stop(Verdict::Fail, "only descriptors 0, 1 and 2 can be redirected");
    if (copied < 0 && redirection.kind != Read)
      checkWritable(redirection.target); // Again, since `cd` may have moved it.
    streams.at(redirection.descriptor) =
        copied >= 0 ? streams.at(copied)
                    : Descriptor::open(resolve(redirection.target).lexically_normal(),
                                       redirection.kind == Read
                                           ? O_RDONLY | O_NONBLOCK
                                           : O_RDWR | O_CREAT |
                                                 (redirection.kind == Append ? O_APPEND : O_TRUNC));
  }
  const Call call(stage);
  if (call.program.empty() || call.program == ":" || call.program == "cd" ||
      call.program == "export")
    return runBuiltIn(call);

  sandbox::Command command = commandFor(stage, call);
  // Its account of each check goes to standard error, which a test may want as it is.
  const bool inspected = call.name == "FileCheck" && streams[2].get() == log.get();
  const checks::Request request = checks::Request::parse(flagsOf(command));
  if (inspected)
    command.words.insert(command.words.end(),
                         {"-vv", "--color=0", "--dump-input-filter=all",
                          context_.detailed ? "--dump-input=always" : "--dump-input=fail"});
  command.streams = streams;
  const Exit exit = sandbox::Child(command).wait(context_.patience, context_.stop);

  std::string said = streams[2].contents();
  if (inspected && exit.kind == Exit::Kind::Exited &&
      fs::is_regular_file(folder_ / request.checkFile)) {
    checks::CheckRun& run = result.checkRuns.emplace_back(checks::CheckRun{
        .ownFile = folder_ / request.checkFile == paths_.file,
        .text = contentsOf(folder_ / request.checkFile),
        .output = request.inputFile.empty() || !fs::exists(folder_ / request.inputFile)
                      ? streams[0].contents()
                      : contentsOf(folder_ / request.inputFile)});
    checks::readAccount(request, exit.succeeded(), said, run);
  }
  if (streams[2].get() == log.get())
    result.log += said;

  const bool denied = !exit.succeeded() && call.name != "FileCheck" &&
                      (said.find(std::strerror(EACCES)) != std::string::npos ||
                       said.find(std::strerror(EPERM)) != std::string::npos);
  if (!context_.trusted && (denied || exit.kind == Exit::Kind::Refused))
    throw Stop(Verdict::Untrusted,
               call.name + ' ' +
                   (denied ? "tried to write outside its scratch folder" : exit.describe()));
  if (exit.kind == Exit::Kind::TimedOut || exit.kind == Exit::Kind::Cancelled)
    throw Stop(Verdict::Unresolved, call.name + ' ' + exit.describe());

  // To `not`, a crash is no failure of the kind that it expects.
  const bool crashed = exit.kind != Exit::Kind::Exited;
  const bool passed = call.expectsCrash ? crashed == (call.negations % 2 == 0)
                                        : !crashed && exit.succeeded() == (call.negations % 2 == 0);
  if (!passed && result.reason.empty())
    result.reason =
        call.name + ' ' + exit.describe() + (exit.succeeded() ? ", and was expected to fail" : "");
  result.sound = result.sound && (passed || call.name == "FileCheck");
  return passed;
}

bool Interpreter::runStages(std::span<const Stage> stages, bool feedsOn, std::string& piped,
                            LineResult& result) {
  using enum Stage::Link;
  bool passed = true;
  bool skipping = false;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    if (stage.link != Pipe) {
      skipping = (stage.link == IfPassed && !passed) || (stage.link == IfFailed && passed);
      piped.clear();
    }
    if (skipping || (stage.words.empty() && stage.redirections.empty()))
      continue;
    if (stage.link != Pipe || !context_.settings.pipefail) {
      passed = true;
      result.reason.clear();
    }
    const Streams streams{Descriptor::inMemory(piped), Descriptor::inMemory(),
                          Descriptor::inMemory()};
    passed = runStage(stage, streams, result) && passed;
    piped = streams[1].contents();
    if (i + 1 < stages.size() ? stages[i + 1].link != Pipe : !feedsOn)
      result.log += piped;
  }
  return passed;
}

LineResult Interpreter::run(const ScriptLine& line) {
  constexpr std::size_t longestLog = 1 << 20;
  LineResult result{line.line, spell(line)};
  const auto stop = [&](Verdict verdict, const char* reason) {
    result.verdict = verdict;
    result.reason = reason;
    result.sound = false;
  };
  try {
    std::string piped;
    if (!runStages(parse(line), false, piped, result))
      result.verdict = Verdict::Fail;
  } catch (const Stop& why) {
    stop(why.verdict, why.what());
  } catch (const std::system_error& error) {
    stop(Verdict::Fail, error.what());
  }
  result.log.resize(std::min(result.log.size(), longestLog));
  return result;
}

std::string Interpreter::inputOf(const ScriptLine& line, std::size_t stage,
                                 const std::string& word) {
  std::vector<Stage> stages = splitStages(line.command).value_or(std::vector<Stage>());
  const Stage wanted = stages.at(stage);
  stages.resize(stage);
  LineResult result;
  try {
    for (const Stage& each : stages) {
      checkAvailable(Call(each));
      if (!context_.trusted)
        checkHarmless(each);
    }
    std::string piped;
    // A stage that the test expects to fail may still have given the next its input.
    if (!runStages(stages, true, piped, result) && !result.sound)
      throw ScriptError(result.reason + '\n' + result.log);
    const std::string& file = word.empty() ? wanted.input() : word;
    return file.empty() ? piped : contentsOf(resolve(file));
  } catch (const Stop& why) {
    throw ScriptError(
        why.what() + std::string(why.verdict == Verdict::Untrusted ? ", which needs --trust" : ""));
  } catch (const std::system_error& error) {
    throw ScriptError(error.what());
  }
}

} // namespace lanescope::lit
