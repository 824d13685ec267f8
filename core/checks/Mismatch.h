// Sets a failed check beside the line that it was probably meant for. This explains FileCheck's
// verdict and never makes one.
#pragma once

#include "core/checks/Checks.h"
#include "core/diff/Alignment.h"

namespace lanescope::checks {

struct Mismatch {
  /// In the output, from 0.
  int line = 0;
  /// The pattern, with the values of the variables that it uses.
  std::string expected;
  std::string actual;
  std::vector<diff::Span> expectedWords;
  std::vector<diff::Span> actualWords;
  /// The words that differ, with "…" between those that are apart.
  std::string wanted;
  std::string found;
};

/// Of a pattern and a line that it does not match.
Mismatch compareLines(int line, std::string expected, std::string actual);

/// Nothing if no line in the searched range is like it.
std::optional<Mismatch> findMismatch(const Check& check, std::span<const std::string_view> output);

/// For each line of a tool's output, the function that it belongs to, or nothing.
std::vector<std::string_view> functionsOfLines(std::span<const std::string_view> output);

} // namespace lanescope::checks
