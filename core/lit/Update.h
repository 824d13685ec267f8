// New checks for a test: from the script that its first line names, or from the actual text. The
// test's file is never touched.
#pragma once

#include "core/lit/Test.h"

namespace lanescope::lit {

struct Update {
  enum class Outcome : std::uint8_t {
    Updated,
    /// The checks are what they would be made.
    Current,
    NoScript,
    ScriptNotFound,
    /// The script failed, or the test fails with its checks too.
    Failed
  };

  Outcome outcome = Outcome::Failed;
  /// For the user, in a line.
  std::string reason;
  /// With the test's own line ends. Empty unless it is updated.
  std::string text;
};

/// Such as "update_test_checks.py"; or nothing.
std::string scriptNamedBy(std::string_view test);

/// Looks in `named` if that is given, and otherwise in the trees above the test. Empty if it is not
/// found.
std::filesystem::path findScript(const input::Input& test, const std::filesystem::path& named);

/// Runs the script on a copy, and then the copy. Both are somebody's code, so the context must be
/// trusted.
Update updateChecks(const input::Input& test, const Context& context,
                    const std::filesystem::path& scripts);

/// Puts the actual text in each failing check that is plain text.
Update acceptActualText(const input::Input& test, const Context& context);

/// The bytes of the test's file with that text.
QByteArray storedWith(input::Input test, const std::string& text);

} // namespace lanescope::lit
