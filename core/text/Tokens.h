// Splits a line of IR or assembly into words, for colouring, diffing and pointing at. It judges
// nothing: any line has tokens, valid IR or not.
#pragma once

#include "core/trace/Language.h"

#include <string>
#include <vector>

namespace lanescope::text {

struct Token {
  enum class Kind : std::uint8_t {
    Word,
    /// The first word of an instruction or definition.
    Opcode,
    Type,
    Number,
    String,
    Local,
    /// Where a block is defined, without the colon.
    Label,
    Global,
    Metadata,
    Comment,
    Punctuation,
    // Of AMDGPU.
    ScalarRegister,
    VectorRegister,
    /// `exec` where it is written.
    ExecWrite
  };

  std::string_view in(std::string_view line) const { return line.substr(start, length); }

  Kind kind = Kind::Word;
  std::uint32_t start = 0;
  std::uint32_t length = 0;
};

/// Whether it is a value or a register.
inline bool isName(Token::Kind kind) {
  return kind == Token::Kind::Local || kind == Token::Kind::ScalarRegister ||
         kind == Token::Kind::VectorRegister;
}

std::vector<Token> tokenise(std::string_view line,
                            trace::Language language = trace::Language::Llvm);

/// Of LLVM IR. Empty for a blank line.
inline std::string_view firstWord(std::string_view line) {
  const std::vector<Token> tokens = tokenise(line);
  return tokens.empty() ? "" : tokens.front().in(line);
}

/// The kind to colour it by. An opcode that writes `exec` without naming it counts as that write.
Token::Kind colouredKind(const Token& token, std::string_view line);

/// A name as the program has it: `@"a\22b"` gives `a"b`.
std::string unquoteName(std::string_view token);

/// The text with its control characters as LLVM escapes them, fit for one line of a terminal or a
/// label.
std::string printable(std::string_view text);

} // namespace lanescope::text
