#include "core/text/Subsequence.h"

#include <algorithm>
#include <limits>
#include <span>
#include <unordered_map>

namespace lanescope::text {
namespace {

constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
/// Bounds the work on long stretches of look-alike lines, which are then shown as replaced.
constexpr std::size_t mostMatches = 2'000'000;

std::vector<Pair> search(std::span<const std::size_t> left, std::span<const std::size_t> right) {
  std::vector<Pair> pairs;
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

} // namespace

std::vector<Pair> commonSubsequence(const Keys& left, const Keys& right) {
  // Equal ends are taken first, so that a long phi with one new input costs only its length.
  const std::size_t shorter = std::min(left.size(), right.size());
  std::size_t head = 0;
  while (head < shorter && left[head] == right[head])
    ++head;
  std::size_t tail = 0;
  while (head + tail < shorter && left[left.size() - 1 - tail] == right[right.size() - 1 - tail])
    ++tail;
  const auto middleOf = [&](const Keys& keys) {
    return std::span(keys).subspan(head, keys.size() - head - tail);
  };
  std::vector<Pair> pairs;
  pairs.reserve(shorter);
  for (std::size_t i = 0; i < head; ++i)
    pairs.emplace_back(i, i);
  for (const Pair& pair : search(middleOf(left), middleOf(right)))
    pairs.emplace_back(head + pair.first, head + pair.second);
  for (; tail > 0; --tail)
    pairs.emplace_back(left.size() - tail, right.size() - tail);
  return pairs;
}

} // namespace lanescope::text
