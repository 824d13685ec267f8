// What FileCheck made of each directive. The verdicts are FileCheck's own: they are read from the
// annotated input that it prints with `-vv --dump-input`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lanescope::checks {

/// What matters here of FileCheck's flags.
struct Flags {
  static Flags parse(std::span<const std::string> flags);

  std::vector<std::string> prefixes;
  std::vector<std::string> commentPrefixes;
  std::string checkFile;
  /// Empty for standard input.
  std::string inputFile;
};

/// In the output. Both count from 0, and a column in bytes.
struct Position {
  auto operator<=>(const Position&) const = default;

  int line = 0;
  int column = 0;
};

struct Range {
  Position start;
  Position end;
};

enum class Status : std::uint8_t { NotReached, Matched, Failed };

struct Check {
  /// In the check file, from 1; 0 for `--implicit-check-not`.
  int line = 0;
  std::string prefix;
  /// Such as `-NEXT`; empty for a plain one.
  std::string suffix;
  std::string pattern;
  Status status = Status::NotReached;
  /// What it matched or, where nothing matched, what was searched.
  std::optional<Range> range;
  bool searched = false;
  /// The line that FileCheck thinks was meant.
  std::optional<int> guess;
  /// FileCheck's words for a failure.
  std::string error;
  /// The variables that it captured or used, with their values.
  std::vector<std::pair<std::string, std::string>> variables;
};

struct CheckRun {
  /// Whether the checks are in the test itself.
  bool ownFile = false;
  std::string text;
  std::string output;
  /// Those of the prefixes that this run of FileCheck was given, in order.
  std::vector<Check> checks;
  std::vector<std::string> prefixes;
};

/// The directives with those prefixes, none of them reached.
std::vector<Check> findChecks(std::string_view text, const Flags& request);

/// Fills in the checks of a run that has its text and output, and takes the annotated input off
/// `said`, which is FileCheck's standard error.
void readAccount(const Flags& request, bool passed, std::string& said, CheckRun& run);

std::string_view nameOf(Status status);

} // namespace lanescope::checks
