#include "core/lit/Shell.h"

#include <algorithm>
#include <cctype>

namespace lanescope::lit {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::string_view wordEnds = " \t\r|&;<>";

void skip(std::string_view& rest, std::string_view characters) {
  rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
}

std::optional<std::string> takeWord(std::string_view& rest) {
  std::string word;
  char openQuote = 0;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    const char next = rest.front();
    const bool escapes = next == '\\' && rest.size() > 1 &&
                         (!openQuote || (openQuote == '"' && (rest[1] == '"' || rest[1] == '\\')));
    if (escapes) {
      rest.remove_prefix(1);
      word += rest.front();
    } else if (openQuote ? next == openQuote : next == '"' || next == '\'') {
      openQuote = openQuote ? '\0' : next;
    } else if (!openQuote && wordEnds.find(next) != std::string_view::npos) {
      break;
    } else {
      word += next;
    }
  }
  return openQuote ? std::nullopt : std::optional(word);
}

/// The length of the redirection operator, such as `2>&`, that `rest` starts with, or 0.
std::size_t redirectionLength(std::string_view rest) {
  const std::size_t prefix =
      std::isdigit(static_cast<unsigned char>(rest.front())) || rest.front() == '&';
  if (prefix >= rest.size() || (rest[prefix] != '<' && rest[prefix] != '>'))
    return 0;
  return std::min(rest.find_first_not_of(">&", prefix + 1), rest.size());
}

} // namespace

std::optional<std::vector<Stage>> splitStages(std::string_view command) {
  std::vector<Stage> stages(1);
  for (skip(command, blanks); !command.empty(); skip(command, blanks)) {
    const std::string_view redirection = command.substr(0, redirectionLength(command));
    if (redirection.empty() && wordEnds.find(command.front()) != std::string_view::npos) {
      stages.push_back({.piped = command.starts_with('|') && !command.starts_with("||")});
      skip(command, "|&;");
      continue;
    }
    command.remove_prefix(redirection.size());
    skip(command, blanks);
    auto word = takeWord(command);
    if (!word)
      return std::nullopt;
    if (redirection.empty())
      stages.back().words.push_back(std::move(*word));
    else if (redirection.ends_with('<'))
      stages.back().input = std::move(*word);
  }
  return stages;
}

std::string quote(std::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) ||
           std::string_view("-_=+,./:@%").find(static_cast<char>(c)) != std::string_view::npos;
  });
  if (plain)
    return std::string(word);
  std::string quoted = "'";
  for (const char c : word)
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

} // namespace lanescope::lit
