#include "core/text/Assembly.h"

#include "core/text/Lines.h"
#include "core/text/Tokens.h"
#include "core/trace/Cycles.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

namespace lanescope::text {
namespace {

using namespace trace;

std::vector<Token> tokensOf(std::string_view line) {
  return tokenise(line, Language::Asm);
}

/// Of `.visible .entry name(` or `.func (.param .b32 result) name`.
std::string_view ptxFunctionName(std::string_view line) {
  if (!line.starts_with('.') || (line.find(".entry ") == std::string_view::npos &&
                                 line.find(".func ") == std::string_view::npos))
    return {};
  int depth = 0;
  for (const Token& token : tokensOf(line)) {
    const std::string_view word = token.in(line);
    depth += static_cast<int>(word == "(") - static_cast<int>(word == ")");
    if (depth == 0 && token.kind != Token::Kind::Punctuation && !word.starts_with('.'))
      return word;
  }
  return {};
}

bool neverFallsThrough(std::string_view line, std::string_view mnemonic) {
  constexpr std::array<std::string_view, 9> leavers{"bra",      "bra.uni",     "brx.idx",
                                                    "ret",      "exit",        "s_branch",
                                                    "s_endpgm", "s_setpc_b64", "s_set_pc_i64"};
  return !trim(line).starts_with('@') && std::ranges::count(leavers, mnemonic) > 0;
}

void describe(AssemblyFunction& function) {
  Body& body = function.body;
  std::map<std::string_view, BlockIndex> labels;
  std::vector<std::pair<BlockIndex, std::string_view>> jumps;
  std::vector<bool> fallsThrough;
  std::string name = "entry";
  bool blockDue = true;
  unsigned sourceLine = 0;
  const std::vector<std::string_view> lines = splitLines(body.text);
  for (std::uint32_t number = 1; number < lines.size(); ++number) {
    const std::string_view line = lines[number];
    const std::vector<Token> tokens = tokensOf(line);
    if (tokens.size() > 2 && tokens[0].in(line) == ".loc")
      std::from_chars(line.data() + tokens[2].start, line.data() + line.size(), sourceLine);
    if (!tokens.empty() && tokens[0].kind == Token::Kind::Label &&
        line.find("BB") != std::string_view::npos) {
      name = tokens[0].in(line);
      labels[tokens[0].in(line)] = static_cast<BlockIndex>(body.blocks.size());
      blockDue = true;
    }
    const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
    if (opcode == tokens.end())
      continue;
    if (std::exchange(blockDue, false)) {
      body.blocks.push_back({name, static_cast<std::uint32_t>(body.instructions.size())});
      fallsThrough.push_back(true);
    }
    ++body.blocks.back().instructionCount;
    body.instructions.push_back({.line = number, .lineCount = 1});
    function.mnemonics.emplace_back(opcode->in(line));
    function.sourceLines.push_back(sourceLine);
    fallsThrough.back() = !neverFallsThrough(line, opcode->in(line));
    const bool branches = opcode->in(line).starts_with("bra") ||
                          opcode->in(line).find("branch") != std::string_view::npos;
    if (branches && opcode + 1 != tokens.end())
      jumps.emplace_back(body.blocks.size() - 1, opcode[1].in(line));
    if (branches || !fallsThrough.back()) {
      blockDue = true;
      name = "after " + function.mnemonics.back();
    }
  }

  for (const auto& [from, label] : jumps)
    if (const auto to = labels.find(label); to != labels.end() && to->second < body.blocks.size())
      body.blocks[from].successors.push_back(to->second);
  for (BlockIndex block = 0; block + 1 < body.blocks.size(); ++block)
    if (fallsThrough[block])
      body.blocks[block].successors.push_back(block + 1);
  body.cycles = findLoops(body.blocks);
}

} // namespace

std::vector<AssemblyFunction> splitAssembly(std::string_view assembly) {
  std::vector<AssemblyFunction> functions;
  std::string_view name;
  std::string_view typed;
  const char* start = nullptr;
  for (const std::string_view line : splitLines(assembly)) {
    constexpr std::string_view type = "\t.type\t";
    constexpr std::string_view function = ",@function";
    if (const std::size_t end = line.find(function);
        line.starts_with(type) && end != std::string_view::npos)
      typed = line.substr(type.size(), end - type.size());
    const bool labelled =
        !typed.empty() && line.starts_with(typed) && line.substr(typed.size()).starts_with(':');
    // A PTX declaration starts as a definition does, but no closing brace comes before the next.
    if (const std::string_view opened = labelled ? typed : ptxFunctionName(line); !opened.empty()) {
      name = opened;
      start = line.data();
    }
    if (start && (typed.empty() ? line == "}" : line.starts_with(".Lfunc_end"))) {
      functions.push_back({unquoteName(name),
                           static_cast<std::size_t>(start - assembly.data()),
                           {.language = Language::Asm,
                            .text = std::string(start, line.data() + line.size()) + '\n'}});
      describe(functions.back());
      start = nullptr;
    }
    for (const auto& [comment, resource] :
         {std::pair<std::string_view, const char*>("; NumSgprs: ", "sgprs"),
          {"; TotalNumSgprs: ", "sgprs"},
          {"; NumVgprs: ", "vgprs"},
          {"; NumAgprs: ", "agprs"},
          {"; ScratchSize: ", "scratch"},
          {"; Occupancy: ", "occupancy"}})
      if (!start && !functions.empty() && line.starts_with(comment))
        functions.back().resources.push_back(
            {resource, std::string(line.substr(comment.size())), std::string(line.substr(2))});
  }
  return functions;
}

} // namespace lanescope::text
