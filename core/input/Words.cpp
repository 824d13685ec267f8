#include "core/input/Words.h"

#include "core/text/Lines.h"

#include <algorithm>
#include <utility>

namespace lanescope::input {

bool Word::isAmong(std::initializer_list<std::string_view> others) const {
  return std::ranges::find(others, text) != others.end();
}

Words::Words(std::string_view listing) {
  std::vector<std::size_t> open;
  for (std::size_t number = 0; const std::string_view line : text::splitLines(listing)) {
    bool first = true;
    for (const text::Token& token : text::tokenise(line)) {
      if (token.kind == Word::Kind::Comment)
        break;
      const Word& word =
          words_.emplace_back(token.in(line), token.kind, number, std::exchange(first, false));
      skips_.push_back(words_.size());
      if (word.isAmong({"(", "[", "{", "<"})) {
        open.push_back(words_.size() - 1);
      } else if (word.isAmong({")", "]", "}", ">"}) && !open.empty()) {
        skips_[open.back()] = words_.size();
        open.pop_back();
      }
    }
    ++number;
  }
}

const Word& Words::operator[](std::size_t at) const {
  static const Word outside{.startsLine = true};
  return at < words_.size() ? words_[at] : outside;
}

std::string_view Words::between(std::size_t first, std::size_t end) const {
  if (first >= std::min(end, size()))
    return {};
  return {words_[first].text.begin(), words_[std::min(end, size()) - 1].text.end()};
}

std::size_t Words::startOfLine(std::size_t at) const {
  return std::ranges::lower_bound(words_, (*this)[at].line, {}, &Word::line) - words_.begin();
}

std::size_t Words::endOfLine(std::size_t at) const {
  return at >= size()
             ? at
             : std::ranges::upper_bound(words_, words_[at].line, {}, &Word::line) - words_.begin();
}

std::size_t Words::skip(std::size_t at) const {
  return at < skips_.size() ? skips_[at] : at + 1;
}

std::size_t Words::skipType(std::size_t at) const {
  const Words& words = *this;
  if (words[at] == "target" && words[at + 1] == "(")
    at = skip(at + 1);
  else if (words[at].kind == Word::Kind::Type || words[at].kind == Word::Kind::Local ||
           words[at].isAmong({"[", "{", "<"}))
    at = skip(at);
  else
    return at;
  // An address space, an older version's `*`, or a function type's parameters.
  while (words[at].isAmong({"addrspace", "*", "("}))
    at = skip(at);
  return at;
}

std::vector<std::size_t> Words::items(std::size_t first) const {
  const Words& words = *this;
  const bool bracketed = words[first - 1] == "(" || words[first - 1] == "{";
  std::vector<std::size_t> starts;
  for (std::size_t at = first; at < size() && !words[at].isAmong({")", "]", "}", ">"}) &&
                               (bracketed || !words[at].startsLine);
       at = skip(at))
    if (at == first || words[at - 1] == ",")
      starts.push_back(at);
  return starts;
}

std::string listOf(std::span<const std::string> names) {
  constexpr std::size_t most = 6;
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), most)))
    list += (list.empty() ? "" : ", ") + name;
  return names.size() > most ? list + " and " + std::to_string(names.size() - most) + " more"
                             : list;
}

} // namespace lanescope::input
