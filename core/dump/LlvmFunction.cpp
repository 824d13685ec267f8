#include "core/dump/LlvmFunction.h"

#include "core/flow/Cycles.h"
#include "core/flow/Sums.h"
#include "core/target/Target.h"
#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <span>

namespace lanescope::dump {
namespace {

using namespace trace;
using text::nowhere;
using text::Token;

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != nowhere;
}

std::optional<std::uint32_t> numberAfterSigil(std::string_view token) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(token.data() + 1, token.data() + token.size(), number);
  return error == std::errc() && end == token.data() + token.size() ? std::optional(number)
                                                                    : std::nullopt;
}

AttributeSetId attributesIn(std::string_view line, const std::vector<Token>& tokens) {
  for (const Token& token : tokens)
    if (token.kind == Token::Kind::Metadata && line[token.start] == '#')
      if (const auto number = numberAfterSigil(token.in(line)))
        return AttributeSetId(*number);
  return {};
}

void readSignature(std::string_view line, Body& body, Version& version) {
  constexpr std::array<std::string_view, 8> linkages{
      "private", "internal",    "available_externally", "linkonce",
      "weak",    "extern_weak", "linkonce_odr",         "weak_odr"};
  const std::vector<Token> tokens = text::tokenise(line);
  const auto name = std::ranges::find(tokens, Token::Kind::Global, &Token::kind);
  if (name == tokens.end())
    return;
  version.name = numberAfterSigil(name->in(line)) ? "" : text::unquoteName(name->in(line));
  version.demangled = demangle(version.name);
  version.declaration = line.starts_with("declare");
  version.attributes = attributesIn(line, tokens);
  version.linkage = "external";
  for (const Token& token : std::span(tokens.begin(), name))
    if (const std::string_view word = token.in(line); std::ranges::count(linkages, word) > 0)
      version.linkage = word;
    else if (word.starts_with("amdgpu_") || word.ends_with("_kernel"))
      version.convention = word;
  version.externallyVisible = version.linkage != "private" && version.linkage != "internal";
  version.role = target::roleOf(version);

  const auto parts = text::splitOutsideBrackets(line.substr(name->start + name->length), ' ');
  const std::string_view list =
      parts.empty() || parts[0].size() < 2 ? "" : parts[0].substr(1, parts[0].size() - 2);
  for (const std::string_view argument : text::splitOutsideBrackets(list, ','))
    if (argument != "...")
      body.arguments.push_back({version.declaration
                                    ? '%' + std::to_string(body.arguments.size())
                                    : std::string(text::tokenise(argument).back().in(argument))});
}

void findBlocks(std::span<const std::string_view> lines, std::uint32_t first, Body& body) {
  const auto unnamed = std::ranges::count_if(
      body.arguments, [](const Argument& each) { return numberAfterSigil(each.name).has_value(); });
  for (std::uint32_t number = first; number < lines.size(); ++number) {
    const std::string_view line = lines[number];
    const bool goesOn = line.starts_with("   ") || line.starts_with("  ]");
    if (line.starts_with("  ") && !goesOn) {
      if (body.blocks.empty())
        body.blocks.push_back({std::to_string(unnamed)});
      ++body.blocks.back().instructionCount;
      body.instructions.push_back({.line = number, .lineCount = 1});
    } else if (goesOn && !line.starts_with("    #dbg_") && !body.instructions.empty()) {
      body.instructions.back().lineCount = number - body.instructions.back().line + 1;
    } else if (const auto tokens = text::tokenise(line);
               !tokens.empty() && tokens[0].kind == Token::Kind::Label) {
      body.blocks.push_back({text::unquoteName(tokens[0].in(line)),
                             static_cast<std::uint32_t>(body.instructions.size())});
    }
  }
  std::erase_if(body.blocks, [](const Block& block) { return block.instructionCount == 0; });
}

bool choosesByEdge(std::string_view phi) {
  std::set<std::string_view> values;
  for (std::string_view pair : text::splitOutsideBrackets(phi, ','))
    if (const std::size_t open = pair.find("[ "); open != nowhere)
      values.insert(pair.substr(open + 2, pair.rfind(',') - open - 2));
  for (const std::string_view undefined : {"undef", "poison"})
    values.erase(undefined);
  return values.size() > 1;
}

class InstructionReader {
public:
  InstructionReader(Body& body, Version& version, Symbols& symbols, const Surroundings& module)
      : body_(body), version_(version), symbols_(symbols), module_(module) {}

  void read(std::span<const std::string_view> lines) {
    for (const Argument& argument : body_.arguments)
      values_.emplace(argument.name, values_.size());
    for (ValueIndex index = 0; index < body_.instructions.size(); ++index)
      if (const std::string_view line = lines[body_.instructions[index].line];
          line.starts_with("  %"))
        values_.emplace(text::tokenise(line).front().in(line), body_.arguments.size() + index);
    for (const Block& block : body_.blocks)
      blocks_.emplace(block.name, blocks_.size());
    for (Block& block : body_.blocks)
      for (std::uint32_t index = block.firstInstruction;
           index < block.firstInstruction + block.instructionCount; ++index) {
        const Instruction& facts = body_.instructions[index];
        const std::string_view last = lines[facts.line + facts.lineCount - 1];
        readOne({lines[facts.line].data(), last.data() + last.size()}, index, block);
      }
    version_.calls = flow::callsOf(body_, sites_);
    version_.traits = traits_.take();
  }

private:
  void readOne(std::string_view text, std::uint32_t index, Block& block) {
    Instruction& facts = body_.instructions[index];
    const std::vector<Token> tokens = text::tokenise(text);
    const bool calls = std::ranges::any_of(tokens, [&](const Token& token) {
      return token.kind == Token::Kind::Opcode &&
             (token.in(text) == "call" || token.in(text) == "invoke" || token.in(text) == "callbr");
    });
    bool called = !calls || has(text, " asm ");
    for (std::size_t i = text.starts_with("  %") ? 1 : 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (const std::string_view word = token.in(text);
          !called && (word == "null" || word == "undef" || word == "poison") &&
          text.substr(token.start + token.length).starts_with('(')) {
        called = true;
        sites_.push_back(index);
        traits_.add({Trait::Kind::OpaqueCall, index});
      }
      if (token.kind != Token::Kind::Local && token.kind != Token::Kind::Global)
        continue;
      const bool callee = !called && text.substr(token.start + token.length).starts_with('(');
      called = called || callee;
      if (callee)
        sites_.push_back(index);
      if (token.kind == Token::Kind::Global && callee)
        facts.callee = symbolOfGlobal(token.in(text), symbols_);
      else if (const auto value = values_.find(token.in(text)); value != values_.end())
        facts.operands.push_back(value->second);
      else if (const auto target = blocks_.find(text::unquoteName(token.in(text)));
               target != blocks_.end() && i > 0 && tokens[i - 1].in(text) == "label")
        block.successors.push_back(target->second);
      if (token.kind == Token::Kind::Global && !callee)
        std::ranges::copy(functionsNamedIn(token.in(text), symbols_),
                          std::back_inserter(version_.takesAddressOf));
      if (callee && token.kind == Token::Kind::Local)
        traits_.add({Trait::Kind::IndirectCall, index});
    }
    facts.attributes = calls ? attributesIn(text, tokens) : AttributeSetId();
    facts.choosesByEdge = has(text, " = phi ") && choosesByEdge(text);
    if (symbols_.attributes(facts.attributes).find("convergent") &&
        symbols_.attributes(version_.attributes).find("convergent"))
      traits_.add({Trait::Kind::ConvergentCall, index, facts.callee});
    findTraits(text, index, symbols_.attributes(facts.attributes), module_, traits_);
  }

  Body& body_;
  Version& version_;
  Symbols& symbols_;
  const Surroundings& module_;
  target::Traits traits_;
  std::map<std::string_view, ValueIndex> values_;
  std::map<std::string, BlockIndex> blocks_;
  std::vector<std::uint32_t> sites_;
};

} // namespace

SymbolId symbolOfGlobal(std::string_view token, Symbols& symbols) {
  const auto number = numberAfterSigil(token);
  return number ? SymbolId(*number) : symbols[std::string(token)].state.symbol;
}

std::vector<SymbolId> functionsNamedIn(std::string_view line, Symbols& symbols) {
  std::vector<SymbolId> functions;
  for (const Token& token : text::tokenise(line))
    if (token.kind == Token::Kind::Global &&
        (numberAfterSigil(token.in(line)) ||
         symbols[std::string(token.in(line))].version.kind == SymbolKind::Function))
      functions.push_back(symbolOfGlobal(token.in(line), symbols));
  return functions;
}

Target targetOf(const AttributeSet& attributes, const std::string& triple,
                const Compiler& compiler) {
  const auto valueOf = [&](const char* name) {
    return attributes.find(name) ? attributes.find(name)->value : "";
  };
  Target described =
      compiler.describe
          ? compiler.describe(triple, valueOf("target-cpu"), valueOf("target-features"))
          : target::describe(triple, valueOf("target-cpu"), [](std::string_view) { return false; });
  described.hasClusters = described.hasClusters && compiler.major >= target::firstWithClusters;
  return described;
}

Version readFunction(Body& body, Symbols& symbols, const Surroundings& module) {
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  const auto signature =
      std::ranges::find_if(lines, [](std::string_view line) { return !line.starts_with(';'); });
  Version version;
  if (signature == lines.end())
    return version;
  readSignature(*signature, body, version);
  version.exactDefinition = target::isExact(
      version, symbols.attributes(version.attributes).find("alwaysinline") != nullptr);
  findBlocks(lines, static_cast<std::uint32_t>(signature - lines.begin()) + 1, body);
  InstructionReader(body, version, symbols, module).read(lines);
  body.cycles = flow::findLoops(body.blocks);
  return version;
}

} // namespace lanescope::dump
