#include "core/text/Assembly.h"

#include "core/flow/Cycles.h"
#include "core/text/AssemblyResources.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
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

/// What follows the directive, if the line has that one.
std::string_view operandOf(std::string_view line, std::string_view directive) {
  line = trim(line);
  return line.starts_with(directive) && indentationOf(line.substr(directive.size())) > 0
             ? trim(line.substr(directive.size()))
             : std::string_view();
}

/// The name in a label that is not a block's. A demangler may have been at it.
std::string_view symbolLabel(std::string_view line) {
  if (line.empty() || std::string_view(" \t.;").find(line.front()) != std::string_view::npos ||
      line.starts_with("BB"))
    return {};
  line = trim(line.substr(0, line.find(';')));
  return line.ends_with(':') ? line.substr(0, line.size() - 1) : std::string_view();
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
    body.instructions.push_back({.line = number, .lineCount = 1, .sourceLine = sourceLine});
    function.mnemonics.emplace_back(opcode->in(line));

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
  body.cycles = flow::findLoops(body.blocks);
}

} // namespace

std::vector<AssemblyFunction> splitAssembly(std::string_view assembly) {
  const std::vector<std::string_view> lines = splitLines(assembly);
  const bool ptx =
      std::ranges::any_of(lines, [](auto line) { return !ptxFunctionName(line).empty(); });
  // A listing may have lost its directives. A function then reaches from its label to the next.
  const bool bare = !ptx && assembly.find("@function") == std::string_view::npos;
  std::vector<AssemblyFunction> functions;
  std::set<std::string> kernels;
  std::string_view name;
  std::string_view typed;
  const char* start = nullptr;
  const auto close = [&](const char* end) {
    if (!start)
      return;
    AssemblyFunction function{unquoteName(name),
                              static_cast<std::size_t>(start - assembly.data()),
                              {.language = Language::Asm, .text = std::string(start, end) + '\n'}};
    describe(function);
    if (!bare || !function.mnemonics.empty())
      functions.push_back(std::move(function));
    start = nullptr;
  };
  for (const std::string_view line : lines) {
    if (const std::string_view symbol = operandOf(line, ".type");
        line.find("@function") != std::string_view::npos)
      typed = symbol.substr(0, symbol.rfind(','));
    if (const std::string_view kernel = operandOf(line, ".amdhsa_kernel"); !kernel.empty())
      kernels.insert(unquoteName(kernel));
    const bool labelled =
        !typed.empty() && line.starts_with(typed) && line.substr(typed.size()).starts_with(':');
    // A PTX declaration starts as a definition does, but no closing brace comes before the next.
    if (const std::string_view opened = ptx        ? ptxFunctionName(line)
                                        : labelled ? typed
                                        : bare     ? symbolLabel(line)
                                                   : "";
        !opened.empty()) {
      if (!ptx)
        close(line.data() - 1);
      name = opened;
      start = line.data();
      if (line.find(".entry ") != std::string_view::npos)
        kernels.insert(unquoteName(name));
    }
    if (ptx ? line.starts_with('}') && trim(line) == "}" : line.starts_with(".Lfunc_end"))
      close(line.data() + line.size());
    if (bare && line.starts_with("; ") && line.ends_with(" info:"))
      close(line.data() - 1);
    if (!start && !functions.empty())
      readResource(line, functions.back());
  }
  if (!lines.empty())
    close(lines.back().data() + lines.back().size());
  for (AssemblyFunction& function : functions)
    function.kernel = kernels.contains(function.name);
  readKernelMetadata(lines, functions);
  return functions;
}

unsigned blockSizeIn(std::string_view kernel) {
  for (const std::string_view directive : {".reqntid", ".maxntid"})
    for (const std::string_view line : splitLines(kernel.substr(0, kernel.find("\n{"))))
      if (const std::string_view sizes = operandOf(line, directive); !sizes.empty()) {
        unsigned lanes = 1;
        for (const std::string_view size : splitOutsideBrackets(sizes, ',')) {
          unsigned along = 1;
          std::from_chars(size.data(), size.data() + size.size(), along);
          lanes *= along;
        }
        return lanes;
      }
  return 0;
}

std::string mnemonicIn(std::string_view line, Language language) {
  const std::vector<Token> tokens = tokenise(line, language);
  const auto opcode = std::ranges::find(tokens, Token::Kind::Opcode, &Token::kind);
  std::string mnemonic(opcode == tokens.end() ? "" : opcode->in(line));
  std::ranges::transform(mnemonic, mnemonic.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  return mnemonic;
}

} // namespace lanescope::text
