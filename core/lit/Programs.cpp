#include "core/lit/Programs.h"

#include "core/plan/Invocation.h"

#include <algorithm>

namespace lanescope::lit {
namespace {

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

} // namespace

Call::Call(const Stage& stage) {
  auto word = stage.words.begin();
  const auto nameOf = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  for (std::string prefix; word != stage.words.end(); ++word) {
    const std::size_t equals = word->find('=');
    if (const std::string base = *word == "!" ? "not" : nameOf(*word);
        (base == "not" || base == "env") && equals == std::string::npos) {
      prefix = base;
      negations += base == "not" ? 1 : 0;
    } else if (prefix == "not" && *word == "--crash") {
      expectsCrash = true;
      --negations;
    } else if (prefix == "env" && *word == "-i") {
      clearsEnvironment = true;
    } else if (prefix == "env" && *word == "-u" && word + 1 != stage.words.end()) {
      variables.emplace_back(*++word, std::nullopt);
    } else if (equals != std::string::npos && word->find('/') > equals) {
      variables.emplace_back(word->substr(0, equals), word->substr(equals + 1));
    } else {
      break;
    }
  }
  if (word == stage.words.end())
    return;
  program = *word;
  arguments.assign(word + 1, stage.words.end());
  name = nameOf(program);
  // Distributions install opt-22 and the like.
  if (const std::size_t stem = name.find_last_not_of("0123456789");
      stem != std::string::npos && name[stem] == '-')
    name.resize(stem);
  if (name.starts_with("mlir-") && name.ends_with("-runner"))
    name = "mlir-runner"; // Once mlir-cpu-runner, mlir-cuda-runner and others.
}

bool Call::isBuiltIn() const {
  return isAmong(program, {"", ":", "cd", "export", "popd", "pushd"});
}

bool isLlvmTool(std::string_view name) {
  return isAmong(
      name, {"FileCheck",      "count",        "llc",       "llvm-as",        "llvm-bcanalyzer",
             "llvm-cxxfilt",   "llvm-diff",    "llvm-dis",  "llvm-dwarfdump", "llvm-extract",
             "llvm-link",      "llvm-mc",      "llvm-mca",  "llvm-nm",        "llvm-objdump",
             "llvm-readelf",   "llvm-readobj", "llvm-size", "llvm-strings",   "mlir-opt",
             "mlir-translate", "obj2yaml",     "opt",       "split-file",     "verify-uselistorder",
             "yaml2obj"});
}

bool isTextFilter(std::string_view name) {
  return isAmong(name, {"cat",  "cmp", "cp",    "cut",   "diff",   "echo", "false", "grep",
                        "head", "ls",  "mkdir", "mv",    "printf", "rm",   "sed",   "sort",
                        "tail", "tee", "test",  "touch", "tr",     "true", "uniq",  "wc"});
}

bool isRunner(std::string_view name) {
  return isAmong(name, {"lli", "mlir-runner"});
}

bool isHarmlessVariable(std::string_view name) {
  return isAmong(name, {"FILECHECK_OPTS", "LANG", "LC_ALL", "TZ"});
}

bool bringsCode(std::string_view flag) {
  const std::string_view name = flag.starts_with('-') ? plan::flagName(flag) : "";
  return flag.starts_with('@') || has(flag, "toolkit=") ||
         isAmong(name, {"load", "load-pass-plugin", "load-dialect-plugin", "exec-on-ir-change",
                        "print-changed-diff-path", "print-changed-dot-path"}) ||
         (name == "print-changed" && (has(flag, "diff") || has(flag, "dot-cfg")));
}

bool writesFile(std::string_view flag) {
  return flag.starts_with('-') &&
         isAmong(plan::flagName(flag), {"o",
                                        "log-actions-to",
                                        "profile-actions-to",
                                        "remarks-output-file",
                                        "mlir-print-ir-tree-dir",
                                        "mlir-generate-reproducer",
                                        "mlir-pass-pipeline-crash-reproducer",
                                        "dot-cfg-dir",
                                        "pass-remarks-output",
                                        "info-output-file",
                                        "time-trace",
                                        "time-trace-file",
                                        "ir-dump-directory",
                                        "thin-link-bitcode-file",
                                        "debugify-export",
                                        "split-dwarf-output",
                                        "verify-di-preserve-export",
                                        "opt-bisect-print-ir-path",
                                        "print-on-crash-path",
                                        "lowertypetests-write-summary",
                                        "wholeprogramdevirt-write-summary",
                                        "cfg-dot-filename-prefix",
                                        "stack-usage-file",
                                        "callgraph-dot-filename-prefix"});
}

} // namespace lanescope::lit
