// Which instruction of one dump is which of the next.
//
// Text alone cannot say: without their numbers, `%3 = xor i32 %1, 5` and `%4 = xor i32 %2, 5` read
// alike, and if one is deleted the other must not inherit its history. So an instruction is also
// known by what it uses and what uses it. Only those that agree in all this go by their order.
#pragma once

#include "core/text/Subsequence.h"
#include "core/trace/Body.h"

#include <unordered_map>

namespace lanescope::dump {

/// What is kept of a function for matching.
struct Outline {
  Outline() = default;
  explicit Outline(const trace::Body& body);

  struct Use {
    std::uint32_t user = 0;
    std::uint32_t used = 0;
    /// Which of the user's operands it is.
    std::uint32_t place = 0;
  };

  /// For each instruction: its text without the names that the printer made up,
  text::Keys texts;
  /// those of its operands that are no instructions,
  text::Keys inputs;
  /// its result's name, or else its text,
  text::Keys names;
  /// and its opcode.
  text::Keys opcodes;
  /// In the order of their users.
  std::vector<Use> uses;
};

/// Positions before and after, in no order.
std::vector<text::Pair> match(const Outline& before, const Outline& after);

/// A name stays with its instruction, and a copy gets another, so matching is sure only where
/// values have names. This learns from a run on a copy in which all have one, and then pairs the
/// same changes of the real run alike.
class Rehearsal {
public:
  std::vector<text::Pair> match(const std::string& function, const Outline& before,
                                const Outline& after);
  void end() { learning_ = false; }

private:
  std::unordered_map<std::size_t, std::vector<text::Pair>> byChange_;
  bool learning_ = true;
};

} // namespace lanescope::dump
