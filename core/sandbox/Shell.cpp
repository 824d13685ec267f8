#include "core/sandbox/Shell.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace lanescope::sandbox {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::string_view wordEnds = " \t\r|&;<>";

void skip(std::string_view& rest, std::string_view characters) {
  rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
}

std::optional<std::string> takeWord(std::string_view& rest, Stage& stage) {
  std::string word;
  bool glob = false;
  stage.needsShell = stage.needsShell || rest.starts_with('(');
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
      glob = glob || (!openQuote && (next == '*' || next == '?'));
      if (openQuote != '\'' && (next == '`' || rest.starts_with("$(")))
        stage.needsShell = true;
    }
  }
  if (glob)
    stage.globs.insert(word);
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

void redirect(std::string_view how, std::string target, Stage& stage) {
  using enum Redirection::Kind;
  const bool reads = how.find('<') != std::string_view::npos;
  const bool numbered = std::isdigit(static_cast<unsigned char>(how.front())) != 0;
  const bool duplicates = how.ends_with('&') && target.size() == 1 &&
                          std::isdigit(static_cast<unsigned char>(target.front()));
  stage.redirections.push_back({numbered ? how.front() - '0'
                                : reads  ? 0
                                         : 1,
                                duplicates            ? Duplicate
                                : reads               ? Read
                                : how.ends_with(">>") ? Append
                                                      : Write,
                                std::move(target)});
  if (!duplicates && how.find('&') != std::string_view::npos)
    stage.redirections.push_back({2, Duplicate, "1"});
}

} // namespace

std::string Stage::input() const {
  const auto found = std::ranges::find(redirections, Redirection::Kind::Read, &Redirection::kind);
  return found == redirections.end() ? "" : found->target;
}

std::optional<std::vector<Stage>> splitStages(std::string_view command) {
  using enum Stage::Link;
  std::vector<Stage> stages(1);
  for (skip(command, blanks); !command.empty(); skip(command, blanks)) {
    const std::string_view redirection = command.substr(0, redirectionLength(command));
    if (redirection.empty() && wordEnds.find(command.front()) != std::string_view::npos) {
      const Stage::Link link = command.starts_with("&&")   ? IfPassed
                               : command.starts_with("||") ? IfFailed
                               : command.starts_with('|')  ? Pipe
                                                           : Always;
      if (command.starts_with("|&"))
        redirect("2>&", "1", stages.back());
      stages.push_back({.link = link, .needsShell = link == Always && command.starts_with('&')});
      skip(command, "|&;");
      continue;
    }
    command.remove_prefix(redirection.size());
    skip(command, blanks);
    auto word = takeWord(command, stages.back());
    if (!word)
      return std::nullopt;
    if (redirection.empty())
      stages.back().words.push_back(std::move(*word));
    else
      redirect(redirection, std::move(*word), stages.back());
  }
  return stages;
}

std::vector<std::string> splitWords(const std::string& text) {
  const auto stages = splitStages(text);
  if (!stages || stages->size() > 1 || (!stages->empty() && !stages->front().redirections.empty()))
    throw std::invalid_argument("it takes words alone, with each quote closed");
  return stages->empty() ? std::vector<std::string>() : stages->front().words;
}

} // namespace lanescope::sandbox
