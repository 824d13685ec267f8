#pragma once

#include <cstddef>
#include <vector>

namespace lanescope::text {

/// A position on the left and one on the right.
using Pair = std::pair<std::size_t, std::size_t>;
using Keys = std::vector<std::size_t>;

/// Hunt and Szymanski's method: the longest run of matches that rises on both sides. It takes
/// n log n where keys are unique, as identities are, however much else differs.
std::vector<Pair> commonSubsequence(const Keys& left, const Keys& right);

} // namespace lanescope::text
