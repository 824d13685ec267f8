#include "core/diff/Subsequence.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace lanescope::diff {
namespace {

constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
/// Bounds the work on long stretches of look-alike lines, which are then shown as replaced.
constexpr std::size_t mostMatches = 2'000'000;

} // namespace

std::vector<Pair> commonSubsequence(const Keys& left, const Keys& right) {
  std::vector<Pair> pairs;
  if (left == right) {
    for (std::size_t i = 0; i < left.size(); ++i)
      pairs.emplace_back(i, i);
    return pairs;
  }

  struct Match {
    Pair at;
    std::size_t previous;
  };
  std::unordered_map<std::size_t, std::vector<std::size_t>> positions;
  for (std::size_t i = right.size(); i-- > 0;)
    positions[right[i]].push_back(i);

  std::vector<Match> matches;
  std::vector<std::size_t> tails; // The last match of the best run of each length.
  std::size_t tried = 0;
  for (std::size_t i = 0; i < left.size() && tried < mostMatches; ++i)
    for (const std::size_t position : positions[left[i]]) {
      ++tried;
      const auto tail = std::ranges::lower_bound(
          tails, position, {}, [&](std::size_t match) { return matches[match].at.second; });
      if (tail != tails.end() && matches[*tail].at.second == position)
        continue;
      matches.push_back({{i, position}, tail == tails.begin() ? none : *std::prev(tail)});
      (tail == tails.end() ? tails.emplace_back() : *tail) = matches.size() - 1;
    }

  for (std::size_t at = tails.empty() ? none : tails.back(); at != none; at = matches[at].previous)
    pairs.push_back(matches[at].at);
  std::ranges::reverse(pairs);
  return pairs;
}

} // namespace lanescope::diff
