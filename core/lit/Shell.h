// The little shell language of RUN lines, as far as is needed to see which programs a line starts
// and with what. Nothing is expanded and nothing is run.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lanescope::lit {

/// One program with its arguments.
struct Stage {
  std::vector<std::string> words;
  /// What follows `<`. Other redirections are dropped.
  std::string input;
  /// Whether `|` joins it to the stage before.
  bool piped = false;
};

/// The stages between `|`, `&&`, `||` and `;`, or nothing if a quote is left open.
std::optional<std::vector<Stage>> splitStages(std::string_view command);

/// The word as a POSIX shell must be given it.
std::string quote(std::string_view word);

} // namespace lanescope::lit
