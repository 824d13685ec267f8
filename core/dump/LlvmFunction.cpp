#include "core/dump/LlvmFunction.h"

#include "core/text/Attributes.h"
#include "core/text/Lines.h"
#include "core/text/Tokens.h"
#include "core/trace/Cycles.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <span>

namespace lanescope::dump {
namespace {

using namespace trace;
using text::Token;
constexpr auto nowhere = std::string_view::npos;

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

/// What the engine asks LLVM for is told here from the CPU's name.
Target targetOf(const AttributeSet& attributes, std::string_view triple, int llvmMajor) {
  const auto valueOf = [&](const char* name) {
    return attributes.find(name) ? attributes.find(name)->value : "";
  };
  Target target{.cpu = valueOf("target-cpu"),
                .hasDivergence = triple.starts_with("amdgcn") || triple.starts_with("nvptx") ||
                                 triple.starts_with("r600")};
  if (!triple.starts_with("amdgcn"))
    return target;
  const std::string& cpu = target.cpu;
  const bool tenOrLater = cpu.starts_with("gfx1");
  constexpr int firstWithClusters = 22;
  target.hasClusters = llvmMajor >= firstWithClusters &&
                       (cpu.starts_with("gfx125") || has(valueOf("target-features"), "+clusters"));
  target.hasApertureRegisters = target.hasDoorbellId = tenOrLater || cpu.starts_with("gfx9");
  target.hasAgprs = cpu == "gfx90a" || cpu.starts_with("gfx94") || cpu.starts_with("gfx95");
  target.mostWavesPerUnit = target.hasAgprs             ? 8
                            : cpu.starts_with("gfx101") ? 20
                            : tenOrLater                ? 16
                                                        : 10;
  target.waveSize = tenOrLater && !has(valueOf("target-features"), "+wavefrontsize64") ? 32 : 64;
  return target;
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
  version.role = version.name.starts_with("llvm.")         ? Role::Intrinsic
                 : version.convention.ends_with("_kernel") ? Role::Kernel
                 : version.convention.empty() || version.convention.starts_with("amdgpu_gfx")
                     ? Role::Plain
                     : Role::Shader;
  version.exactDefinition =
      !version.declaration &&
      (!version.externallyVisible || version.linkage == "external" || version.role == Role::Kernel);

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
  InstructionReader(Body& body, Version& version, Symbols& symbols)
      : body_(body), version_(version), symbols_(symbols) {}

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
    sumUpCalls(body_, sites_, version_);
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
        version_.traits.push_back({Trait::Kind::OpaqueCall, index});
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
        version_.traits.push_back({Trait::Kind::IndirectCall, index});
    }
    facts.attributes = calls ? attributesIn(text, tokens) : AttributeSetId();
    facts.choosesByEdge = has(text, " = phi ") && choosesByEdge(text);
    if (symbols_.attributes(facts.attributes).find("convergent") &&
        symbols_.attributes(version_.attributes).find("convergent"))
      version_.traits.push_back({Trait::Kind::ConvergentCall, index, facts.callee});
    if (has(text, "@llvm.amdgcn.implicitarg.ptr("))
      version_.traits.push_back({Trait::Kind::ImplicitArgumentPointer, index});
    for (const auto& [space, kind] : {std::pair("ptr addrspace(5)", Trait::Kind::CastFromPrivate),
                                      {"ptr addrspace(3)", Trait::Kind::CastFromLocal}})
      if (has(text, std::string("addrspacecast ") + space) ||
          has(text, std::string("addrspacecast (") + space))
        version_.traits.push_back({kind, index});
    if (has(text, "ptr addrspace(3) @"))
      version_.traits.push_back({Trait::Kind::LocalGlobal, index});
  }

  Body& body_;
  Version& version_;
  Symbols& symbols_;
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

Version readFunction(Body& body, Symbols& symbols, std::string_view triple, int llvmMajor) {
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  const auto signature =
      std::ranges::find_if(lines, [](std::string_view line) { return !line.starts_with(';'); });
  Version version;
  if (signature == lines.end())
    return version;
  readSignature(*signature, body, version);
  version.target = targetOf(symbols.attributes(version.attributes), triple, llvmMajor);
  findBlocks(lines, static_cast<std::uint32_t>(signature - lines.begin()) + 1, body);
  InstructionReader(body, version, symbols).read(lines);
  body.cycles = findLoops(body.blocks);
  return version;
}

} // namespace lanescope::dump
