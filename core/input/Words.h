// A listing of LLVM IR as one row of tokens, with the little grammar that mending it takes.
#pragma once

#include "core/text/Tokens.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanescope::input {

struct Word {
  using Kind = text::Token::Kind;
  bool operator==(std::string_view other) const { return text == other; }
  bool isAmong(std::initializer_list<std::string_view> others) const;

  std::string_view text;
  Kind kind = Kind::Punctuation;
  /// From 0.
  std::size_t line = 0;
  bool startsLine = false;
};

/// It leaves comments out, and points into the listing.
class Words {
public:
  explicit Words(std::string_view listing);

  std::size_t size() const { return words_.size(); }
  /// An empty word for a position outside, on either side.
  const Word& operator[](std::size_t at) const;
  /// The text from one word up to another, as it stands.
  std::string_view between(std::size_t first, std::size_t end) const;

  std::size_t startOfLine(std::size_t at) const;
  std::size_t endOfLine(std::size_t at) const;
  /// The position after a word or, if it opens a bracket, after the one that closes it.
  std::size_t skip(std::size_t at) const;
  /// The position after the type that starts there; the same if none does.
  std::size_t skipType(std::size_t at) const;
  /// Where each item starts in a list that ends with a closing bracket, or with its line.
  std::vector<std::size_t> items(std::size_t first) const;

private:
  std::vector<Word> words_;
  std::vector<std::size_t> skips_;
};

/// Such as "@a, @b and 3 more".
std::string listOf(std::span<const std::string> names);

} // namespace lanescope::input
