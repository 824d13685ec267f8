// What is known of a function's blocks, for a log in which a loop or region pass dumps only its
// own.
#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

namespace lanescope::dump {

/// A block's shape is its instructions without the numbers of values, attribute sets and metadata,
/// which a change elsewhere shifts.
class BlockShapes {
public:
  bool empty() const { return known_.empty(); }
  /// Takes in a function or some blocks. Returns whether any block is new.
  bool learn(std::string_view text);
  /// Whether the function lacks a block of the text that was last learnt.
  bool isOutdatedBy(std::string_view function) const;

private:
  std::unordered_set<std::size_t> known_;
  std::vector<std::size_t> last_;
};

} // namespace lanescope::dump
