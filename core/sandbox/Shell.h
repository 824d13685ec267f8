// The little shell language of RUN lines and of commands that tools print. Nothing is expanded and
// nothing is run.
#pragma once

#include "core/sandbox/Child.h"

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lanescope::sandbox {

struct Redirection {
  enum class Kind : std::uint8_t { Read, Write, Append, Duplicate };

  int descriptor = 1;
  Kind kind = Kind::Write;
  /// A file or, to duplicate, a descriptor's number.
  std::string target;
};

/// One program with its arguments.
struct Stage {
  /// How it follows the stage before: after `;`, `|`, `&&` or `||`.
  enum class Link : std::uint8_t { Always, Pipe, IfPassed, IfFailed };

  /// What follows `<`, or nothing.
  std::string input() const;

  std::vector<std::string> words;
  /// The words that have a `*` or `?` outside quotes.
  std::set<std::string> globs;
  std::vector<Redirection> redirections;
  Link link = Link::Always;
  /// It has a subshell, `$(...)` or a background job, which only a real shell knows.
  bool needsShell = false;
};

/// Nothing if a quote is left open.
std::optional<std::vector<Stage>> splitStages(std::string_view command);

/// Of one command with no redirection. Throws std::invalid_argument.
std::vector<std::string> splitWords(const std::string& text);

} // namespace lanescope::sandbox
