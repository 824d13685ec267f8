#include "core/lit/RunLine.h"

#include "core/lit/Programs.h"
#include "core/lit/Script.h"

#include <algorithm>

namespace lanescope::lit {
namespace {

/// Takes the argument that names the input out of a compiler's.
std::string takeInput(std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool isPath = word->starts_with('%') || word->ends_with(".ll") ||
                        word->ends_with(".bc") || word->ends_with(".mlir") ||
                        word->ends_with(".mir");
    const bool isOutput =
        word != words.begin() && writesFile(word[-1]) && word[-1].find('=') == std::string::npos;
    if (isPath && !isOutput && !word->starts_with('-') && !word->starts_with('@')) {
      std::string input = std::move(*word);
      words.erase(word);
      return input;
    }
  }
  return "";
}

/// Whether the stage's standard input is the module that the line's last compiler so far wrote.
bool followsDirectly(const RunLine& run, const std::vector<Stage>& stages, std::size_t index) {
  if (run.compiles.empty() || run.compiles.back().stage + 1 != index)
    return false;
  const Stage& before = stages[index - 1];
  return stages[index].link == Stage::Link::Pipe && stages[index].input().empty() &&
         std::ranges::all_of(before.redirections,
                             [](const Redirection& each) {
                               return each.kind == Redirection::Kind::Read || each.descriptor == 2;
                             }) &&
         std::ranges::count(before.words, "disable-output", plan::flagName) == 0;
}

void interpret(RunLine& run) {
  const auto stages = sandbox::splitStages(run.command);
  run.obstacle = stages ? "it runs no compiler that can be stepped" : "a quote in it is not closed";
  bool pipeCarriesFile = false;
  for (std::size_t index = 0; stages && index < stages->size(); ++index) {
    const Stage& stage = (*stages)[index];
    Call call(stage);
    const auto unknown = std::ranges::find_if(
        call.arguments, [](const std::string& word) { return !unknownSubstitution(word).empty(); });
    const std::string missing =
        unknown == call.arguments.end() ? "" : unknownSubstitution(*unknown);
    const std::string input = takeInput(call.arguments);
    const bool readsFile =
        input == "%s" || (input.empty() && (stage.input() == "%s" ||
                                            (stage.link == Stage::Link::Pipe && pipeCarriesFile)));
    pipeCarriesFile = readsFile && call.arguments.empty() &&
                      (call.name == "cat" || call.name == "llvm-as" || call.name == "mlir-opt");
    if (const Invocation flags = Invocation::parse(call.arguments); !run.target.triple)
      run.target = {.triple = flags.triple, .cpu = flags.cpu};

    std::optional<Invocation> invocation = Invocation::parseCall(call.name, call.arguments);
    if (!invocation)
      continue;
    std::erase(invocation->flags, "-");
    if (std::ranges::any_of(stage.words, [](const std::string& word) {
          return word.find("%{readfile:") != std::string::npos;
        }))
      run.obstacle = "its flags come from %{readfile:}, which is read only as the test runs";
    else if (!missing.empty())
      run.obstacle = "nothing defines " + missing + ", which --substitute can";
    else
      run.compiles.push_back({index, std::move(*invocation), readsFile, input,
                              input.empty() && followsDirectly(run, *stages, index)});
  }
  if (!run.compiles.empty())
    run.obstacle.clear();
}

} // namespace

const Compile* RunLine::chief() const {
  const auto found = std::ranges::find_if(
      compiles, [](const Compile& each) { return each.invocation.doesWork(); });
  return found != compiles.end() ? &*found : compiles.empty() ? nullptr : &compiles.front();
}

std::pair<std::size_t, std::size_t> RunLine::chain() const {
  if (compiles.empty())
    return {0, 0};
  auto first = static_cast<std::size_t>(chief() - compiles.data());
  std::size_t end = first + 1;
  while (first > 0 && !compiles[first].readsFile)
    --first;
  while (end < compiles.size() && !compiles[end].readsFile)
    ++end;
  return {first, end};
}

std::vector<RunLine> findRunLines(std::string_view text, const TestSettings& settings) {
  std::vector<RunLine> runs;
  const Script script = readScript(text, settings);
  for (const ScriptLine& line : script.lines)
    interpret(runs.emplace_back(RunLine{line.line, line.command}));
  if (!script.error.empty() && text.find("RUN:") != std::string_view::npos)
    runs.push_back({.obstacle = script.error});
  return runs;
}

} // namespace lanescope::lit
