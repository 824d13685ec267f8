// FileCheck stops at a function's first mismatch. This sets all the checks that it then leaves
// beside the output, as a diff would. A regular expression or a variable stands for any text, so
// it explains FileCheck's verdict and never makes one.
#pragma once

#include "core/checks/Mismatch.h"

namespace lanescope::checks {

struct LineChange {
  enum class Kind : std::uint8_t {
    Changed,
    /// The check has no line.
    Gone,
    /// A line stands where the check allows none.
    New,
    /// The check's line is elsewhere.
    Moved
  };

  /// Whether the check is plain text, which the line can take the place of.
  bool canBeAccepted = false;
  Kind kind = Kind::Changed;
  /// Of the check, or for a new line of the one that follows.
  int checkLine = 0;
  /// For a line that is gone, its `line` is where it was due.
  Mismatch mismatch;
};

/// In the order of the checks. Empty unless one failed.
std::vector<LineChange> realign(const CheckRun& run);

/// The check file, with the actual text in each of those checks that can take it.
std::string withActualText(std::string_view checkFile, std::span<const LineChange> changes);

} // namespace lanescope::checks
