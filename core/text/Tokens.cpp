#include "core/text/Tokens.h"

#include "core/text/Lines.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

namespace lanescope::text {
namespace {

using Kind = Token::Kind;

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isNamePart(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) || byte >= 0x80 || c == '_' || c == '.' || c == '$' || c == '-' ||
         c == '?';
}

bool isType(std::string_view word) {
  constexpr std::array<std::string_view, 12> types{"void",  "ptr",      "half",     "bfloat",
                                                   "float", "double",   "fp128",    "label",
                                                   "token", "metadata", "x86_fp80", "ppc_fp128"};
  return (word.size() > 1 && word[0] == 'i' && std::ranges::all_of(word.substr(1), isDigit)) ||
         std::ranges::find(types, word) != types.end();
}

/// The end of the quoted or plain name that starts at `at`.
std::size_t endOfName(std::string_view line, std::size_t at) {
  if (at < line.size() && line[at] == '"')
    return std::min(line.find('"', at + 1), line.size() - 1) + 1;
  const bool number = at < line.size() && (isDigit(line[at]) || line[at] == '-');
  while (at < line.size() && (isNamePart(line[at]) || (number && line[at] == '+')))
    ++at;
  return at;
}

bool isMlirType(std::string_view word) {
  constexpr std::array<std::string_view, 9> types{"index",   "memref", "tensor", "vector", "tuple",
                                                  "complex", "none",   "bf16",   "tf32"};
  for (const std::string_view prefix : {"i", "si", "ui", "f"})
    if (word.size() > prefix.size() && word.starts_with(prefix) && isDigit(word[prefix.size()]))
      return true;
  return std::ranges::count(types, word) > 0;
}

/// Of a word such as `v3`, `s[4:5]`, `vcc_lo` and `exec`; Word for any other.
Kind amdgpuRegisterKind(std::string_view word, std::string_view rest) {
  const bool numbered =
      word.size() > 1 ? std::ranges::all_of(word.substr(1), isDigit) : rest.starts_with('[');
  if (numbered && (word[0] == 'v' || word[0] == 'a'))
    return Kind::VectorRegister;
  const bool scalar = (numbered && word[0] == 's') || word.starts_with("vcc") ||
                      word.starts_with("exec") || word.starts_with("ttmp") || word == "m0" ||
                      word == "scc";
  return scalar ? Kind::ScalarRegister : Kind::Word;
}

/// Of `$vgpr0`, or of `%3:sreg_32` by its class or bank.
Kind machineRegisterKind(std::string_view word) {
  const std::string_view name = word.substr(word.starts_with('%') ? word.find(':') + 1 : 1);
  for (const std::string_view start : {"vgpr", "vreg", "agpr", "areg", "av_"})
    if (name.starts_with(start))
      return Kind::VectorRegister;
  for (const std::string_view start : {"sgpr", "sreg", "ccr_", "vcc", "exec", "scc", "m0"})
    if (name.starts_with(start))
      return Kind::ScalarRegister;
  return Kind::Local;
}

/// Cuts a line into tokens. `next` is given a token's start, and returns its kind and end.
template <typename Next>
std::vector<Token> scan(std::string_view line, Next next) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; (at = line.find_first_not_of(" \t\r", at)) != std::string_view::npos;) {
    const auto [kind, end] = next(at);
    tokens.push_back({kind, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end - at)});
    at = end;
  }
  return tokens;
}

using Scanned = std::pair<Kind, std::size_t>;

/// In MLIR a backslash may escape a quote.
std::size_t endOfMlirName(std::string_view line, std::size_t at) {
  if (at >= line.size() || line[at] != '"')
    return endOfName(line, at);
  for (++at; at < line.size() && line[at] != '"'; ++at)
    at += line[at] == '\\' ? 1 : 0;
  return std::min(at + 1, line.size());
}

std::vector<Token> tokeniseMlir(std::string_view line) {
  const std::string_view code = trim(line);
  bool opcodeDue = !code.starts_with('}') && !code.starts_with('^') && !code.starts_with('#');
  return scan(line, [&](std::size_t at) -> Scanned {
    const char first = line[at];
    if (line.substr(at).starts_with("//"))
      return {Kind::Comment, line.size()};
    if (line.substr(at).starts_with("->"))
      return {Kind::Punctuation, at + 2};
    if (const std::size_t sigil = std::string_view("%^@#!").find(first);
        sigil != std::string_view::npos) {
      constexpr std::array kinds{Kind::Local, Kind::Local, Kind::Global, Kind::Metadata,
                                 Kind::Type};
      return {kinds.at(sigil), endOfMlirName(line, at + 1)};
    }
    if (first != '"' && !isNamePart(first))
      return {Kind::Punctuation, at + 1};
    const std::size_t end = endOfMlirName(line, at);
    const std::string_view word = line.substr(at, end - at);
    if (isDigit(first) || first == '-' || word == "true" || word == "false")
      return {Kind::Number, end};
    if (isMlirType(word) || first == '?')
      return {Kind::Type, end};
    if (std::exchange(opcodeDue, false))
      return {Kind::Opcode, end};
    return {first == '"' ? Kind::String : Kind::Word, end};
  });
}

std::vector<Token> tokeniseAssembly(std::string_view line) {
  // Only an indented line holds an instruction. A PTX statement ends in a semicolon, which starts
  // a comment elsewhere.
  bool opcodeDue = indentationOf(line) > 0;
  bool resultDue = false;
  return scan(line, [&](std::size_t at) -> Scanned {
    const char first = line[at];
    const bool followsBlank = at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t';
    if (line.substr(at).starts_with("//") || (first == ';' && followsBlank))
      return {Kind::Comment, line.size()};
    if (first == '%')
      return {Kind::Local, endOfName(line, at + 1)};
    if (first != '"' && !isNamePart(first))
      return {Kind::Punctuation, at + 1};
    const std::size_t end = endOfName(line, at);
    const std::string_view word = line.substr(at, end - at);
    const std::string_view rest = line.substr(end);
    if (at == 0 && rest.starts_with(':'))
      return {Kind::Label, end};
    if (std::exchange(opcodeDue, false) && first != '.' && first != '-' && !rest.starts_with(':')) {
      resultDue = !word.starts_with("s_cmp") && !word.starts_with("s_bitcmp");
      return {Kind::Opcode, end};
    }
    if (std::exchange(resultDue, false) && word.starts_with("exec"))
      return {Kind::ExecWrite, end};
    if (const Kind kind = amdgpuRegisterKind(word, rest); kind != Kind::Word)
      return {kind,
              rest.starts_with('[') ? std::min(line.find(']', end), line.size() - 1) + 1 : end};
    if (word.starts_with(".L") || word.starts_with("$L"))
      return {Kind::Local, end};
    return {first == '"'                     ? Kind::String
            : first == '.'                   ? Kind::Metadata
            : isDigit(first) || first == '-' ? Kind::Number
                                             : Kind::Word,
            end};
  });
}

std::vector<Token> tokeniseMachine(std::string_view line) {
  const std::size_t results = line.starts_with("  ") ? line.find(" = ") : std::string_view::npos;
  bool opcodeDue = line.starts_with("  ");
  return scan(line, [&](std::size_t at) -> Scanned {
    const char first = line[at];
    if (first == ';' || (first == '#' && at == 0) || line.substr(at).starts_with(":: "))
      return {Kind::Comment, line.size()};
    if (first != '%' && first != '@' && first != '!' && first != '"' && !isNamePart(first))
      return {Kind::Punctuation, at + 1};
    std::size_t end = endOfName(line, first == '"' ? at : at + 1);
    if (first == '%' && line.substr(end).starts_with(':') && end + 1 < line.size() &&
        isNamePart(line[end + 1]))
      end = endOfName(line, end + 1);
    const std::string_view word = line.substr(at, end - at);
    const std::string_view before = line.substr(0, at);
    if (word.starts_with("$exec") && ((results != std::string_view::npos && at < results) ||
                                      before.ends_with("def ") || before.ends_with("def dead ")))
      return {Kind::ExecWrite, end};
    if (first == '%' || first == '$')
      return {machineRegisterKind(word), end};
    if (at == 0 && word.starts_with("bb."))
      return {Kind::Label, end};
    if (std::isupper(static_cast<unsigned char>(first)) && std::exchange(opcodeDue, false))
      return {Kind::Opcode, end};
    return {first == '@'                     ? Kind::Global
            : first == '!'                   ? Kind::Metadata
            : first == '"'                   ? Kind::String
            : isDigit(first) || first == '-' ? Kind::Number
                                             : Kind::Word,
            end};
  });
}

std::vector<Token> tokeniseLlvm(std::string_view line) {
  bool opcodeDue = true;
  bool inPredecessors = false;
  return scan(line, [&](std::size_t at) -> Scanned {
    const char first = line[at];
    std::size_t end = at + 1;
    Kind kind = Kind::Punctuation;
    if (first == ';') {
      // The blocks in this one comment are names like any other.
      constexpr std::string_view predecessors = "; preds =";
      inPredecessors = line.substr(at).starts_with(predecessors);
      end = inPredecessors ? at + predecessors.size() : line.size();
      kind = Kind::Comment;
    } else if (first == '%' || first == '@' || first == '!' || first == '#') {
      end = endOfName(line, at + 1);
      kind = first == '%' ? Kind::Local : first == '@' ? Kind::Global : Kind::Metadata;
    } else if (first == '"' || isNamePart(first)) {
      end = endOfName(line, at);
      const std::string_view word = line.substr(at, end - at);
      if (at == 0 && line.substr(end).starts_with(':'))
        kind = Kind::Label;
      else if (first == '"')
        kind = Kind::String;
      else if (isDigit(first) || first == '-' || word == "true" || word == "false" ||
               word == "null")
        kind = Kind::Number;
      else
        kind = isType(word) ? Kind::Type : opcodeDue ? Kind::Opcode : Kind::Word;
      opcodeDue =
          kind == Kind::Opcode && (word == "tail" || word == "musttail" || word == "notail");
    } else if (inPredecessors) {
      kind = Kind::Comment;
    }
    return {kind, end};
  });
}

} // namespace

std::vector<Token> tokenise(std::string_view line, trace::Language language) {
  return language == trace::Language::Mlir  ? tokeniseMlir(line)
         : language == trace::Language::Asm ? tokeniseAssembly(line)
         : language == trace::Language::Mir ? tokeniseMachine(line)
                                            : tokeniseLlvm(line);
}

Kind colouredKind(const Token& token, std::string_view line) {
  const std::string_view word = token.in(line);
  const bool writes =
      token.kind == Kind::Opcode &&
      (word.starts_with("v_cmpx") ||
       (word.starts_with("s_") && (word.find("saveexec") != std::string_view::npos ||
                                   word.find("wrexec") != std::string_view::npos)));
  return writes ? Kind::ExecWrite : token.kind;
}

std::string unquoteName(std::string_view token) {
  if (token.starts_with('@') || token.starts_with('%'))
    token.remove_prefix(1);
  if (token.size() < 2 || !token.starts_with('"'))
    return std::string(token);
  std::string name;
  for (std::size_t at = 1; at + 1 < token.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = token.data() + at + 1;
    if (token[at] == '\\' && at + 3 < token.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      name += static_cast<char>(byte);
      at += 2;
    } else {
      name += token[at];
      at += token.substr(at).starts_with("\\\\");
    }
  }
  return name;
}

std::string printable(std::string_view text) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string shown;
  for (const char c : text) {
    if (const auto byte = static_cast<unsigned char>(c); byte < 0x20 || byte == 0x7f)
      shown.append({'\\', hex[byte >> 4], hex[byte & 0xf]});
    else
      shown += c;
  }
  return shown;
}

} // namespace lanescope::text
