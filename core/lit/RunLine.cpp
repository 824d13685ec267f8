#include "core/lit/RunLine.h"

#include "core/lit/Shell.h"
#include "core/text/Lines.h"

#include <algorithm>

namespace lanescope::lit {
namespace {

using text::trim;

/// Takes the program off the front of a stage, with any `not` or `env` before it.
std::string takeProgram(Stage& stage) {
  const auto program = std::ranges::find_if(stage.words, [](const std::string& word) {
    return word != "not" && word != "env" && word != "--crash" &&
           word.find('=') == std::string::npos;
  });
  if (program == stage.words.end())
    return "";
  std::string name = program->substr(program->find_last_of("/%") + 1);
  stage.words.erase(stage.words.begin(), program + 1);
  // Distributions install opt-22 and the like.
  if (const std::size_t stem = name.find_last_not_of("0123456789");
      stem != std::string::npos && name[stem] == '-')
    name.resize(stem);
  return name;
}

bool hasUnknownSubstitution(std::string_view word) {
  for (std::size_t at = 0; (at = word.find('%', at)) != std::string_view::npos; at += 2)
    if (at + 1 < word.size() &&
        std::string_view("%sSptT").find(word[at + 1]) == std::string_view::npos)
      return true;
  return false;
}

void readOpt(const std::string& program, Stage stage, bool readsFile, RunLine& run) {
  // What MLIR's own test suite gives it unless it is configured otherwise.
  constexpr std::string_view format = "%gpu_compilation_format";
  for (std::string& word : stage.words)
    if (const std::size_t at = word.find(format); at != std::string::npos)
      word.replace(at, format.size(), "fatbin");
  Invocation invocation =
      program == "opt" ? Invocation::parse(stage.words) : Invocation::parseMlirOpt(stage.words);
  std::erase(invocation.flags, "-");
  if (const auto word = std::ranges::find_if(stage.words, hasUnknownSubstitution);
      word != stage.words.end())
    run.obstacle = "it needs a substitution that only its test suite defines, in " + *word;
  else if (!readsFile)
    run.obstacle = "its " + program + " reads what another command made, and not this file";
  else if (program == "opt" && !invocation.passes && !invocation.flags.empty())
    run.obstacle = "its opt has no -passes pipeline, and legacy passes cannot be stepped";
  else
    run.invocation = std::move(invocation);
}

void interpret(RunLine& run) {
  auto stages = splitStages(run.command);
  if (!stages) {
    run.obstacle = "a quote in it is not closed";
    return;
  }
  bool pipeCarriesFile = false;
  for (Stage& stage : *stages) {
    const std::string program = takeProgram(stage);
    const bool readsFile = std::erase(stage.words, "%s") > 0 || stage.input == "%s" ||
                           (stage.piped && pipeCarriesFile);
    const bool onlyReprints = program == "mlir-opt" && stage.words.empty();
    pipeCarriesFile = readsFile && (program == "cat" || program == "llvm-as" || onlyReprints);
    if (const Invocation flags = Invocation::parse(stage.words); !run.target.triple)
      run.target = {.triple = flags.triple, .cpu = flags.cpu};
    if ((program == "opt" || program == "mlir-opt") && (readsFile || !run.invocation))
      readOpt(program, stage, readsFile, run);
    if (run.invocation && !onlyReprints)
      break;
  }
  if (run.invocation)
    run.obstacle.clear();
  else if (run.obstacle.empty())
    run.obstacle = "it does not run opt or mlir-opt";
}

} // namespace

std::vector<RunLine> findRunLines(std::string_view text) {
  constexpr std::string_view keyword = "RUN:";
  std::vector<RunLine> runs;
  int line = 1;
  bool continued = false;
  for (std::size_t at = 0; (at = text.find(keyword)) != std::string_view::npos;) {
    line += static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
    text.remove_prefix(at + keyword.size());
    std::string_view command = trim(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.find('\n'), text.size()));
    if (!continued)
      runs.push_back({.line = line});
    continued = command.ends_with('\\');
    command = trim(command.substr(0, command.size() - (continued ? 1 : 0)));
    runs.back().command.append(runs.back().command.empty() ? "" : " ").append(command);
  }
  std::ranges::for_each(runs, interpret);
  return runs;
}

} // namespace lanescope::lit
