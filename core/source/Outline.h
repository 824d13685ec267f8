// The shape of a C++ file, as far as its brackets show it: where declarations and statements begin
// and end. It needs no header and no name to be known, so it holds where clang has given up.
// Macros are not expanded.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lanescope::source {

/// From `begin` up to but not including `end`.
struct Span {
  bool holds(std::size_t at) const { return begin <= at && at < end; }
  bool empty() const { return begin >= end; }

  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Spans and positions count tokens unless they are said to count bytes.
class Outline {
public:
  explicit Outline(std::string text);

  struct Declaration {
    enum class Kind : std::uint8_t { Plain, Function, Class };

    Kind kind = Kind::Plain;
    Span whole;
    /// After any `template <...>`.
    std::size_t start = 0;
    /// Between the brackets. Unset where there are none.
    std::optional<Span> parameters;
    std::optional<Span> body;
    bool isTemplate = false;
    bool isMember = false;
  };

  /// A statement that holds no other, except in a lambda; or the `if (...)` of one that does.
  struct Statement {
    Span whole;
    /// Between the brackets of `if`, `for` and their kin.
    std::optional<Span> condition;
  };

  const std::string& text() const { return text_; }
  std::size_t size() const { return tokens_.size(); }
  /// Empty past either end.
  std::string_view operator[](std::size_t token) const;
  bool isName(std::size_t token) const;
  Span bytesOf(Span tokens) const;
  std::string_view textOf(Span tokens) const;
  /// In bytes. They hold no tokens.
  const std::vector<Span>& directives() const { return directives_; }
  /// The last token that begins at or before the byte.
  std::size_t tokenAt(std::size_t byte) const;
  std::size_t byteAt(int line, int column) const;
  int lineOf(std::size_t token) const;
  bool endsLine(std::size_t token) const;

  /// The token after this one or, for an opening bracket, after its partner.
  std::size_t next(std::size_t token) const;
  /// After the `<...>` that begins here; the token itself if none does.
  std::size_t afterAngles(std::size_t token) const;
  /// Whether `<<<` begins here, with or without blanks in it.
  bool opensLaunch(std::size_t token) const;
  /// The first such token outside brackets, or the span's end.
  std::size_t find(Span within, std::string_view word) const;
  /// What lies between commas, around the token.
  Span itemAround(Span list, std::size_t token) const;

  /// Those of namespaces and classes too, each class before its members.
  const std::vector<Declaration>& declarations() const { return declarations_; }
  /// The innermost, or null.
  const Declaration* declarationAround(std::size_t token) const;
  Statement statementAround(Span body, std::size_t token) const;

private:
  void tokenise();
  void pairBrackets();
  void readScope(Span scope, const Declaration* owner, int depth);
  Declaration readDeclaration(Span rest) const;

  std::string text_;
  std::vector<Span> tokens_;
  std::vector<std::size_t> partners_;
  std::vector<Span> directives_;
  std::vector<std::size_t> lineStarts_{0};
  std::vector<Declaration> declarations_;
};

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words);

} // namespace lanescope::source
