#include "core/text/Tokens.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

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

} // namespace

std::vector<Token> tokenise(std::string_view line) {
  std::vector<Token> tokens;
  bool opcodeDue = true;
  bool inPredecessors = false;
  for (std::size_t at = 0, end = 0; at < line.size(); at = end) {
    const char first = line[at];
    end = at + 1;
    if (first == ' ' || first == '\t' || first == '\r')
      continue;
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
    tokens.push_back({kind, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end - at)});
  }
  return tokens;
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
