#include "core/text/SourceEdits.h"

#include "core/text/ModuleText.h"
#include "core/text/Tokens.h"

#include <algorithm>
#include <charconv>

namespace lanescope::text {
namespace {

/// The tokens of a whole text, without its comments, placed from its start.
class Words {
public:
  explicit Words(std::string_view source) : source_(source) {
    for (const std::string_view line : splitLines(source))
      for (Token token : tokenise(line)) {
        if (token.kind == Token::Kind::Comment)
          break;
        token.start += static_cast<std::uint32_t>(line.data() - source.data());
        tokens_.push_back(token);
      }
  }

  std::size_t size() const { return tokens_.size(); }
  std::string_view operator[](std::size_t i) const {
    return i < size() ? tokens_[i].in(source_) : "";
  }
  std::size_t start(std::size_t i) const { return i < size() ? tokens_[i].start : source_.size(); }
  std::size_t end(std::size_t i) const { return start(i) + (*this)[i].size(); }
  std::size_t find(std::size_t from, std::string_view word) const {
    while (from < size() && (*this)[from] != word)
      ++from;
    return from;
  }

  /// The positions of `define` and of the function's name.
  std::optional<std::pair<std::size_t, std::size_t>>
  findDefinition(std::string_view function) const {
    for (std::size_t define = find(0, "define"); define < size();
         define = find(define + 1, "define")) {
      std::size_t name = define;
      while (name < size() && !(*this)[name].starts_with('@'))
        ++name;
      if (unquoteName((*this)[name]) == function)
        return std::pair(define, name);
    }
    return std::nullopt;
  }

  /// The position of the parenthesis that closes the one at `open`.
  std::size_t closing(std::size_t open) const {
    for (int depth = 0; open < size(); ++open)
      if (depth += static_cast<int>((*this)[open] == "(") - static_cast<int>((*this)[open] == ")");
          depth == 0)
        break;
    return open;
  }

private:
  std::string_view source_;
  std::vector<Token> tokens_;
};

/// The text from after token `first` up to token `last`, without the attribute.
std::string without(std::string_view source, const Words& words, std::size_t first,
                    std::size_t last, const std::string& key) {
  const std::size_t found = words.find(first, key);
  std::string text(source.substr(words.end(first), words.start(last) - words.end(first)));
  if (found < last)
    text.erase(words.end(found - 1) - words.end(first),
               words.end(words[found + 1] == "=" ? found + 2 : found) - words.end(found - 1));
  return text;
}

} // namespace

std::optional<std::string> withAttribute(std::string source, std::string_view function,
                                         std::string_view attribute,
                                         const std::optional<std::string>& value) {
  const Words words(source);
  const auto definition = words.findDefinition(function);
  if (!definition)
    return std::nullopt;
  std::size_t first = words.closing(definition->second + 1);
  first += words[first + 1].ends_with("unnamed_addr") ? 1 : 0;
  first = words[first + 1] == "addrspace" ? words.closing(first + 2) : first;
  const std::size_t brace = words.find(first, "{");
  const std::string key = '"' + std::string(attribute) + '"';
  std::string attributes = without(source, words, first, brace, key);

  // A group outranks what stands in the signature, so one that has the attribute is copied without
  // it.
  unsigned nextGroup = 0;
  std::map<std::string_view, std::size_t> groups;
  for (std::size_t at = words.find(0, "attributes"); at < words.size();
       at = words.find(at + 1, "attributes")) {
    const std::string_view group = words[at + 1];
    unsigned number = 0;
    std::from_chars(group.data() + std::min<std::size_t>(group.size(), 1),
                    group.data() + group.size(), number);
    nextGroup = std::max(nextGroup, number + 1);
    groups[group] = at + 3;
  }
  std::string appended;
  for (std::size_t at = first; at < brace; ++at) {
    const auto group = groups.find(words[at]);
    if (group == groups.end() || words.find(group->second, key) > words.find(group->second, "}"))
      continue;
    const std::string rest =
        without(source, words, group->second, words.find(group->second, "}"), key);
    const std::string copy = rest.find_first_not_of(" \t\r\n") == std::string::npos
                                 ? ""
                                 : '#' + std::to_string(nextGroup++);
    const std::size_t place = attributes.find(group->first);
    attributes.replace(place,
                       group->first.size() +
                           (copy.empty() && attributes[place + group->first.size()] == ' '),
                       copy);
    if (!copy.empty())
      appended += "attributes " + copy + " = {" + rest + "}\n";
  }

  const std::size_t start = words.end(first);
  source.replace(start, words.start(brace) - start,
                 (value ? ' ' + key + "=\"" + *value + '"' : "") + attributes);
  return source + (appended.empty() || source.ends_with('\n') ? "" : "\n") + appended;
}

std::optional<std::string> withLinkage(std::string source, std::string_view function,
                                       std::string_view linkage) {
  constexpr std::array<std::string_view, 8> linkages{
      "external", "internal", "private",      "weak",
      "weak_odr", "linkonce", "linkonce_odr", "available_externally"};
  constexpr std::array<std::string_view, 6> visibilities{
      "dso_local", "dso_preemptable", "default", "hidden", "protected", "dllexport"};
  const Words words(source);
  const auto definition = words.findDefinition(function);
  if (!definition)
    return std::nullopt;
  std::size_t last = definition->first;
  last += std::ranges::count(linkages, words[last + 1]);
  // A local symbol may have no visibility of its own.
  while ((linkage == "internal" || linkage == "private") &&
         std::ranges::count(visibilities, words[last + 1]) > 0)
    ++last;
  const std::size_t start = words.end(definition->first);
  return source.replace(start, words.end(last) - start,
                        linkage == "external" ? "" : ' ' + std::string(linkage));
}

} // namespace lanescope::text
