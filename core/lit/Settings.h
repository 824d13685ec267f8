// What a test suite's configuration, or the user, says about running its tests.
#pragma once

#include "core/sandbox/Child.h"
#include "core/toolchain/Toolchain.h"

#include <set>
#include <stdexcept>

namespace lanescope::lit {

using toolchain::Toolchain;

/// A test, or its suite, is written wrongly.
class ScriptError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Substitution {
  /// One that matches `name` as it is written.
  static Substitution of(const std::string& name, std::string replacement);
  bool operator==(const Substitution&) const = default;

  /// A regular expression.
  std::string pattern;
  std::string replacement;
};

struct Settings {
  /// Adds the features and substitutions of `user`, whose substitutions then come first.
  void add(const Settings& user);
  bool operator==(const Settings&) const = default;

  std::set<std::string> features;
  std::vector<Substitution> substitutions;
  sandbox::Environment environment;
  /// How many more times substitutions are applied to their own results.
  int expansions = 0;
  bool unsupported = false;
  bool pipefail = true;
  /// Whether lit gave them. Its environment is then the whole of a tool's.
  bool fromLit = false;
  /// Whether the suite uses lit's own shell, to which `$(` means nothing.
  bool internalShell = false;
};

/// The substitutions that need no suite.
Settings builtInSettings();
/// Those, and the features that LLVM's own suites would find for the toolchain. It is asked once.
Settings defaultSettings(const Toolchain& toolchain);

/// The lit configuration file that governs a path, or nothing.
std::filesystem::path findSuite(const std::filesystem::path& path);

struct Discovered {
  std::filesystem::path file;
  Settings settings;
};

/// The tests at a path, as lit finds them. This runs the suite's configuration, which is Python, so
/// it is for trusted paths only. Throws ScriptError.
std::vector<Discovered> askLit(const std::filesystem::path& path, const Toolchain& toolchain,
                               const std::stop_token& stop = {});

} // namespace lanescope::lit
