#include "core/lit/Interpreter.h"

#include "core/files/Save.h"
#include "core/launch/Job.h"
#include "core/lit/Simulating.h"
#include "core/plan/Invocation.h"
#include "core/sandbox/Relay.h"

#include <fcntl.h>
#include <glob.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <list>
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
    flags = sandbox::splitStages(given->second).value_or(std::vector<Stage>(1)).front().words;
  flags.insert(flags.end(), command.words.begin() + 1, command.words.end());
  return flags;
}

/// `captures` are the files in memory that stand for pipes. A program that opens /dev/stdout would
/// empty such a file and write from its start, so that one is given real pipes.
Exit runThrough(sandbox::Command command, const std::array<Descriptor, 2>& captures,
                const Context& context) {
  const bool reopens = std::ranges::any_of(command.words, [](const std::string& word) {
    return word.find("/dev/std") != std::string::npos || word.find("/fd/") != std::string::npos;
  });
  std::list<sandbox::Relay> relays;
  for (const Descriptor& capture : captures)
    if (reopens) {
      const sandbox::Relay& relay = relays.emplace_back(capture);
      for (Descriptor& stream : command.streams)
        if (stream.get() == capture.get())
          stream = relay.inlet();
    }
  return sandbox::Child(command).wait(context.patience, context.stop);
}

} // namespace

Interpreter::Interpreter(const input::Input& test, const Context& context)
    : context_(context), folder_(scratch_.path()), environment_(context.settings.environment) {
  const fs::path file = test.path.toStdString();
  paths_ = {file, file.empty() ? folder_ : file.parent_path(), folder_};
  if (!test.isAsOnDisk()) {
    paths_.file = folder_ / test.fileName().toStdString();
    files::save(paths_.file, test.bytes.toStdString());
  }
  const sandbox::Environment own = sandbox::ownEnvironment();
  for (const auto& [name, value] : own)
    if (!context.settings.fromLit && (context.trusted || name == "PATH" ||
                                      name == "LD_LIBRARY_PATH" || name == "FILECHECK_OPTS"))
      environment_.emplace(name, value);
  if (!context.settings.fromLit || !context.toolchain.isOwn())
    environment_["PATH"] = context.toolchain.bin().string() + ':' + environment_["PATH"];
  environment_["TMPDIR"] = folder_;
  if (context.simulates)
    environment_["ROCM_PATH"] = makeEmptyRocm(folder_);
}

sandbox::Command Interpreter::commandOf(const Stage& stage) const try {
  checkAvailable(Call(stage));
  if (!context_.trusted)
    checkHarmless(stage);
  return commandFor(stage, Call(stage));
} catch (const Stop& why) {
  throw ScriptError(why.what());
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
  if (context_.simulates && call.name == "mlir-opt")
    std::ranges::transform(command.words, command.words.begin(), askingForBitcode);
  if (context_.simulates && call.name == "mlir-runner")
    command.plugins = sandbox::Plugins::Allowed;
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
  if (call.program == "popd") {
    if (!call.arguments.empty() || pushedFolders_.empty())
      return false;
    folder_ = pushedFolders_.back();
    pushedFolders_.pop_back();
  }
  if (call.program != "cd" && call.program != "pushd")
    return true;
  if (call.arguments.size() != 1 || !fs::is_directory(resolve(call.arguments.front())))
    return false;
  if (call.program == "pushd")
    pushedFolders_.push_back(folder_);
  folder_ = fs::canonical(resolve(call.arguments.front()));
  return true;
}

Stage Interpreter::withFilesRead(Stage stage) const {
  const std::vector<std::string> written = stage.words;
  for (std::string& word : stage.words)
    word = replaceReadFiles(word, [this](const std::string& file) {
      return escapePercents(contentsOf(resolve(file)));
    });
  if (stage.words != written) {
    checkAvailable(Call(stage));
    if (!context_.trusted)
      checkHarmless(stage);
  }
  return stage;
}

void Interpreter::redirect(const Stage& stage, Streams& streams) const {
  const Descriptor log = streams[2];
  for (const Redirection& redirection : stage.redirections) {
    using enum Redirection::Kind;
    const int named = redirection.target == "/dev/stdout"   ? 1
                      : redirection.target == "/dev/stderr" ? 2
                                                            : -1;
    const int copied = redirection.kind == Duplicate ? redirection.target.front() - '0' : named;
    if (std::max(redirection.descriptor, copied) >= std::ssize(streams))
      throw Stop(TestVerdict::Fail, "only descriptors 0, 1 and 2 can be redirected");
    // lit's own shell opens these for itself, so nothing sent there reaches the next stage.
    if (named >= 0 && !usesRealShell()) {
      streams.at(redirection.descriptor) = log;
      continue;
    }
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
}

bool Interpreter::runStage(const Stage& stage, Streams streams, LineResult& result) {
  const Descriptor log = streams[2];
  const Descriptor piped = streams[1];
  redirect(stage, streams);
  const Call call(stage);
  if (call.isBuiltIn())
    return runBuiltIn(call) == (call.negations % 2 == 0);

  sandbox::Command command = commandFor(stage, call);
  // Its account of each check goes to standard error, which a test may want as it is.
  const bool inspected = call.name == "FileCheck" && streams[2].get() == log.get();
  const checks::Flags request = checks::Flags::parse(flagsOf(command));
  if (inspected)
    command.words.insert(command.words.end(),
                         {"-vv", "--color=0", "--dump-input-filter=all",
                          context_.detailed ? "--dump-input=always" : "--dump-input=fail"});
  command.streams = streams;
  const Exit exit = runThrough(std::move(command), {piped, log}, context_);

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
    throw Stop(TestVerdict::Untrusted,
               call.name + ' ' +
                   (denied ? "tried to write outside its scratch folder" : exit.describe()));
  if (exit.kind == Exit::Kind::TimedOut || exit.kind == Exit::Kind::Cancelled)
    throw Stop(TestVerdict::Unresolved, call.name + ' ' + exit.describe());

  if (context_.simulates && call.name == "mlir-runner" && exit.kind == Exit::Kind::Exited &&
      exit.code == launch::notModelled)
    throw Stop(TestVerdict::Unsupported, lastWordOfSimulator(said));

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
    passed = runStage(withFilesRead(stage), streams, result) && passed;
    piped = streams[1].contents();
    if (i + 1 < stages.size() ? stages[i + 1].link != Pipe : !feedsOn)
      result.log += piped;
  }
  return passed;
}

LineResult Interpreter::run(const ScriptLine& line) {
  constexpr std::size_t longestLog = 1 << 20;
  LineResult result{line.line, spell(line)};
  const auto stop = [&](TestVerdict verdict, const char* reason) {
    result.verdict = verdict;
    result.reason = reason;
    result.sound = false;
  };
  try {
    std::string piped;
    if (!runStages(parse(line), false, piped, result))
      result.verdict = TestVerdict::Fail;
  } catch (const Stop& why) {
    stop(why.verdict, why.what());
  } catch (const std::system_error& error) {
    stop(TestVerdict::Fail, error.what());
  }
  result.log.resize(std::min(result.log.size(), longestLog));
  return result;
}

std::string Interpreter::inputOf(const ScriptLine& line, std::size_t stage,
                                 const std::string& word) {
  std::vector<Stage> stages = sandbox::splitStages(line.command).value_or(std::vector<Stage>());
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
    throw ScriptError(why.what() + std::string(why.verdict == TestVerdict::Untrusted
                                                   ? ", which needs --trust"
                                                   : ""));
  } catch (const std::system_error& error) {
    throw ScriptError(error.what());
  }
}

} // namespace lanescope::lit
