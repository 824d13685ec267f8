#include "core/text/LineDiff.h"

#include "core/text/Lines.h"
#include "core/text/Subsequence.h"

#include <algorithm>
#include <span>

namespace lanescope::text {

std::string lineDiff(std::string_view before, std::string_view after) {
  constexpr std::size_t around = 3;
  const std::vector<std::string_view> left = splitLines(before);
  const std::vector<std::string_view> right = splitLines(after);
  const auto keysOf = [](std::span<const std::string_view> lines) {
    Keys keys;
    std::ranges::transform(lines, std::back_inserter(keys), std::hash<std::string_view>());
    return keys;
  };
  std::vector<Pair> same = commonSubsequence(keysOf(left), keysOf(right));
  same.emplace_back(left.size(), right.size());

  // Each run of lines that differ, from its start to its end on both sides.
  std::vector<std::pair<Pair, Pair>> edits;
  for (Pair from; const Pair& to : same) {
    if (from != to)
      edits.emplace_back(from, to);
    from = {to.first + 1, to.second + 1};
  }

  std::string text;
  const auto add = [&](char sign, std::span<const std::string_view> lines, std::size_t first,
                       std::size_t end) {
    for (const std::string_view line : lines.subspan(first, end - first))
      text.append(1, sign).append(line).push_back('\n');
  };
  for (std::size_t first = 0, last = 0; first < edits.size(); first = ++last) {
    while (last + 1 < edits.size() &&
           edits[last + 1].first.first - edits[last].second.first <= 2 * around)
      ++last;
    const Pair start = edits[first].first;
    const Pair end = edits[last].second;
    const std::size_t lead = std::min(around, start.first);
    const std::size_t trail = std::min(around, left.size() - end.first);
    const auto range = [&](std::size_t from, std::size_t to) {
      return std::to_string(from - lead + 1) + ',' + std::to_string(to - from + lead + trail);
    };
    text +=
        "@@ -" + range(start.first, end.first) + " +" + range(start.second, end.second) + " @@\n";
    std::size_t done = start.first - lead;
    for (const auto& [from, to] : std::span(edits).subspan(first, last + 1 - first)) {
      add(' ', left, done, from.first);
      add('-', left, from.first, done = to.first);
      add('+', right, from.second, to.second);
    }
    add(' ', left, done, done + trail);
  }
  return text;
}

} // namespace lanescope::text
