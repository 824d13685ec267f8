// The part of the Interpreter that decides, before anything of a line runs, whether it can and may.
// What it lets through is still confined, so its job is the clear message and not the safety.
#include "core/lit/Interpreter.h"

#include <QStandardPaths>
#include <algorithm>

namespace lanescope::lit {

namespace fs = std::filesystem;

fs::path Interpreter::resolve(const std::string& word) const {
  return folder_ / paths_.expand(word);
}

std::string Interpreter::locate(const Call& call) const {
  const auto inFolders = [](const std::string& name, const std::string& folders) {
    return QStandardPaths::findExecutable(
               QString::fromStdString(name),
               QString::fromStdString(folders).split(':', Qt::SkipEmptyParts))
        .toStdString();
  };
  const bool bare = call.program.find('/') == std::string::npos;
  const bool ofToolchain =
      isLlvmTool(call.name) || isRunner(call.name) || call.name.ends_with("-opt");
  if (ofToolchain && (!context_.toolchain.isOwn() || (bare && !context_.settings.fromLit))) {
    if (const fs::path found = context_.toolchain.find(call.name); !found.empty())
      return found;
    if (const fs::path old = context_.toolchain.find("mlir-cpu-runner");
        call.name == "mlir-runner" && !old.empty())
      return old;
    // These judge and do not compile, so any version will do.
    if (call.name == "FileCheck" || call.name == "count" || call.name == "split-file")
      return Toolchain().find(call.name);
    if (bare && isLlvmTool(call.name))
      return "";
  }
  if (!bare)
    return fs::exists(resolve(call.program)) ? resolve(call.program).lexically_normal() : "";
  const auto path = environment_.find("PATH");
  const std::string folders = !context_.trusted && isTextFilter(call.name) ? "/usr/bin:/bin"
                              : path == environment_.end()                 ? ""
                                                                           : path->second;
  const std::string found = inFolders(call.program, folders);
  return found.empty() && isRunner(call.name) ? inFolders(call.name, folders) : found;
}

void Interpreter::checkAvailable(const Call& call) const {
  std::vector<std::string> words{call.program};
  if (!isTextFilter(call.name) && call.name != "FileCheck") // To these, `%name` may be text.
    words.insert(words.end(), call.arguments.begin(), call.arguments.end());
  std::error_code ignored;
  for (const std::string& word : words)
    if (const std::string name = unknownSubstitution(word);
        !name.empty() && !fs::exists(resolve(word), ignored))
      throw Stop(TestVerdict::Unsupported,
                 name == "%mlir_cuda_runtime"   ? call.name + " needs a CUDA runtime (" + name + ')'
                 : name == "%mlir_rocm_runtime" ? call.name + " needs a ROCm runtime (" + name + ')'
                                                : "nothing defines " + name + "; --substitute can");
  if (!call.isBuiltIn() && locate(call).empty())
    throw Stop(TestVerdict::Unsupported,
               call.program.find("\u00a0") != std::string::npos ? "the line has no-break spaces"
               : isLlvmTool(call.name)
                   ? "there is no " + call.name + " in " + context_.toolchain.bin().string()
                   : "there is no program " + call.program);
}

void Interpreter::checkWritable(const std::string& word) const {
  if (const fs::path path = resolve(word); !context_.trusted && !scratch_.holds(path) &&
                                           path != "/dev/null" && path != "/dev/stdout" &&
                                           path != "/dev/stderr")
    throw Stop(TestVerdict::Untrusted, "it writes " + path.lexically_normal().string());
}

void Interpreter::checkHarmless(const Stage& stage) const {
  const Call call(stage);
  for (const Redirection& redirection : stage.redirections)
    if (redirection.kind == Redirection::Kind::Write ||
        redirection.kind == Redirection::Kind::Append)
      checkWritable(redirection.target);
  for (const auto& variable :
       call.program == "export" ? Call({.words = call.arguments}).variables : call.variables)
    if (!isHarmlessVariable(variable.first) &&
        !(context_.simulates && variable.first.starts_with("CUDA_")))
      throw Stop(TestVerdict::Untrusted, "it sets " + variable.first);
  if (call.isBuiltIn())
    return;

  // A program is known by where it lies, and not by its name alone.
  const fs::path program = locate(call);
  const fs::path folder = program.parent_path();
  const bool system = folder == "/usr/bin" || folder == "/bin";
  const bool named = !context_.toolchain.isOwn() && call.name.ends_with("-opt") &&
                     folder == context_.toolchain.bin();
  const bool tool =
      named || ((isLlvmTool(call.name) || (context_.simulates && call.name == "mlir-runner")) &&
                (system || program == context_.toolchain.find(call.name) ||
                 folder == context_.toolchain.bin() || program == Toolchain().find(call.name)));
  if (const bool filter = isTextFilter(call.name) && system; !tool && !filter)
    throw Stop(TestVerdict::Untrusted, isRunner(call.name) ? call.name + " runs the test's code"
                                                           : "it starts " + call.program);

  for (auto word = call.arguments.begin(); tool && word != call.arguments.end(); ++word) {
    if (bringsCode(*word))
      throw Stop(TestVerdict::Untrusted, *word + " can load code or start a program");
    const std::size_t equals = word->find('=');
    const std::string value = equals != std::string::npos        ? word->substr(equals + 1)
                              : word + 1 != call.arguments.end() ? word[1]
                                                                 : "";
    // A file that is not there, in a folder that is, can be no input.
    std::error_code ignored;
    const bool isNew = word->starts_with('-') && call.name != "FileCheck" &&
                       value.find('/') != std::string::npos &&
                       !fs::exists(resolve(value), ignored) &&
                       fs::exists(resolve(value).parent_path(), ignored);
    if ((writesFile(*word) && !value.starts_with('-') && !word->ends_with("time-trace")) ||
        (isNew && equals != std::string::npos))
      checkWritable(value);
  }
}

std::vector<Stage> Interpreter::parse(const ScriptLine& line) const {
  auto stages = sandbox::splitStages(line.command);
  if (!stages)
    throw Stop(TestVerdict::Fail, "a quote in it is not closed");
  const bool readsFiles = line.command.find("%{readfile:") != std::string::npos;
  if ((!context_.settings.internalShell && std::ranges::any_of(*stages, &Stage::needsShell)) ||
      (readsFiles && usesRealShell())) {
    if (!context_.trusted)
      throw Stop(TestVerdict::Untrusted, "it needs a shell");
    std::string checks;
    const std::string read = replaceReadFiles(line.command, [&](const std::string& file) {
      checks += " && test -e " + file;
      return "$(cat " + file + ')';
    });
    const std::string command = escapePercents(spell({line.line, read + checks}));
    return {{.words = {"bash", "-o", "pipefail", "-c", command}, .needsShell = true}};
  }
  // Trust cannot supply what is missing, so that is said first.
  for (const Stage& stage : *stages)
    checkAvailable(Call(stage));
  for (const Stage& stage : *stages)
    if (!context_.trusted)
      checkHarmless(stage);
  return *stages;
}

} // namespace lanescope::lit
