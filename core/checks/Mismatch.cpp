#include "core/checks/Mismatch.h"

#include "core/text/Lines.h"
#include "core/text/Subsequence.h"
#include "core/work/Stop.h"

#include <algorithm>

namespace lanescope::checks {
namespace {

using text::nowhere;

struct Word {
  diff::Span span;
  std::string_view text;
  /// It has a regular expression or an unknown variable in it, and so may stand for anything.
  bool open = false;
};

std::vector<Word> wordsOf(std::string_view line, bool isPattern) {
  std::vector<Word> words;
  for (std::size_t start = 0, end = 0; (start = line.find_first_not_of(" \t\r", end)) != nowhere;) {
    bool open = false;
    for (end = start; end < line.size();) {
      const std::string_view rest = line.substr(end);
      if (isPattern &&
          (rest.starts_with("{{") || (rest.starts_with("[[") && !rest.starts_with("[[[")))) {
        const char closer = rest[0] == '{' ? '}' : ']';
        end = std::min(line.find(std::string(2, closer), end + 2), line.size() - 2) + 2;
        open = true;
      } else if (std::isalnum(static_cast<unsigned char>(rest[0])) ||
                 std::string_view("_.%#$@!-").find(rest[0]) != nowhere) {
        ++end;
      } else {
        break;
      }
    }
    end = std::max(end, start + 1);
    words.push_back({{static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)},
                     line.substr(start, end - start),
                     open});
  }
  return words;
}

std::vector<text::Pair> commonWords(std::span<const Word> pattern, std::span<const Word> line) {
  work::checkStop();
  const auto keys = [](std::span<const Word> words) {
    text::Keys hashes;
    for (const Word& word : words)
      hashes.push_back(std::hash<std::string_view>()(word.text));
    return hashes;
  };
  return text::commonSubsequence(keys(pattern), keys(line));
}

void mark(std::span<const Word> words, std::string_view line, std::vector<diff::Span>& spans,
          std::string& told) {
  constexpr std::size_t longest = 90;
  if (words.empty())
    return;
  const diff::Span last = words.back().span;
  spans.push_back({words.front().span.start, last.start + last.length - words.front().span.start});
  if (told.size() < longest)
    told += (told.empty() ? "" : " … ") +
            std::string(line.substr(spans.back().start,
                                    std::min<std::size_t>(spans.back().length, longest)));
}

void compareWords(Mismatch& mismatch) {
  const std::vector<Word> pattern = wordsOf(mismatch.expected, true);
  const std::vector<Word> line = wordsOf(mismatch.actual, false);
  std::vector<text::Pair> pairs = commonWords(pattern, line);
  pairs.emplace_back(pattern.size(), line.size());
  for (text::Pair from; const text::Pair& to : pairs) {
    const auto wanted = std::span(pattern).subspan(from.first, to.first - from.first);
    const auto found = std::span(line).subspan(from.second, to.second - from.second);
    // A pattern may match part of a line.
    const bool outside = wanted.empty() && (from.first == 0 || to.first == pattern.size());
    if (!outside && (wanted.empty() || !std::ranges::all_of(wanted, &Word::open))) {
      mark(wanted, mismatch.expected, mismatch.expectedWords, mismatch.wanted);
      mark(found, mismatch.actual, mismatch.actualWords, mismatch.found);
    }
    from = {to.first + 1, to.second + 1};
  }
}

std::string withValues(const Check& check) {
  std::string pattern = check.pattern;
  for (const auto& [name, value] : check.variables)
    for (const std::string& use : {"[[" + name + "]]", "[[#" + name + "]]"})
      for (std::size_t at = 0; (at = pattern.find(use, at)) != nowhere; at += value.size()) {
        std::string plain = value;
        std::erase(plain, '\\');
        pattern.replace(at, use.size(), plain);
      }
  return pattern;
}

std::string_view nameAfter(std::string_view line, std::string_view opening, std::string_view ends) {
  const std::size_t at = line.find(opening);
  line.remove_prefix(at == nowhere ? line.size() : at + opening.size());
  return line.starts_with('"') ? line.substr(1, line.find('"', 1) - 1)
                               : line.substr(0, line.find_first_of(ends));
}

/// Empty for a line that starts something else, and unset for one that starts nothing.
std::optional<std::string_view> functionStartedBy(std::string_view line) {
  if (line.starts_with("attributes #"))
    return "";
  if (line.starts_with("define ") || line.starts_with("declare ") || line.find(".func ") != nowhere)
    return line.starts_with('.') ? "" : nameAfter(line, "@", "( ");
  for (const std::string_view name :
       {nameAfter(line, "for function '", "'"), nameAfter(line, "for function: ", " "),
        nameAfter(line, ".entry ", "("),
        line.starts_with("name:") ? text::trim(line.substr(5)) : "",
        line.ends_with(",@function") ? nameAfter(line, ".type\t", ",") : ""})
    if (!name.empty())
      return name.substr(name.starts_with('@') ? 1 : 0);
  return std::nullopt;
}

} // namespace

Mismatch compareLines(int line, std::string expected, std::string actual) {
  Mismatch mismatch{line, std::move(expected), std::move(actual)};
  for (std::string* side : {&mismatch.expected, &mismatch.actual})
    std::ranges::replace(*side, '\t', ' ');
  compareWords(mismatch);
  return mismatch;
}

std::optional<Mismatch> findMismatch(const Check& check, std::span<const std::string_view> output) {
  if (check.status != Status::Failed || !check.range || output.empty())
    return std::nullopt;
  const std::string expected = withValues(check);
  const std::vector<Word> pattern = wordsOf(expected, true);
  const auto literal = std::max<std::size_t>(std::ranges::count(pattern, false, &Word::open), 1);
  const auto lineAt = [&](int line) {
    return output[std::min(static_cast<std::size_t>(line), output.size() - 1)];
  };
  const auto isAlike = [&](int line) {
    return 2 * commonWords(pattern, wordsOf(lineAt(line), false)).size() >= literal;
  };

  // Where the directive says that it must be is a better guess than FileCheck's, which looks on.
  const int here = check.range->start.line;
  const int due = check.suffix == "-SAME" ? here : here + 1;
  std::optional<int> line = check.guess;
  if ((check.suffix == "-NEXT" || check.suffix == "-SAME") && check.searched &&
      (isAlike(due) || !line))
    line = due;
  if (!check.searched)
    line = here;
  // FileCheck makes no guess at a long line.
  constexpr int mostTried = 500;
  std::size_t most = (literal - 1) / 2;
  for (int at = here, last = line ? -1 : std::min(check.range->end.line, here + mostTried);
       at <= last; ++at)
    if (const std::size_t common = commonWords(pattern, wordsOf(lineAt(at), false)).size();
        common > most)
      std::tie(line, most) = std::pair(at, common);
  if (!line || *line >= std::ssize(output))
    return std::nullopt;
  Mismatch mismatch = compareLines(*line, expected, std::string(text::trim(lineAt(*line))));
  return check.searched ? mismatch : Mismatch{*line, mismatch.expected, mismatch.actual};
}

std::vector<std::string_view> functionsOfLines(std::span<const std::string_view> output) {
  std::vector<std::string_view> owners;
  std::string_view owner;
  for (std::size_t at = 0; at < output.size(); ++at) {
    work::checkStop();
    owner = output[at].starts_with("; Function Attrs:") && at + 1 < output.size()
                ? nameAfter(output[at + 1], "@", "(")
                : functionStartedBy(output[at]).value_or(owner);
    owners.push_back(owner);
    if (output[at] == "}")
      owner = {};
  }
  return owners;
}

} // namespace lanescope::checks
