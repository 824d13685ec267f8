// What a test suite's configuration, or the user, says about running its tests.
#pragma once

#include "core/sandbox/Child.h"

#include <set>

namespace lanescope::plan {

struct Substitution {
  bool operator==(const Substitution&) const = default;

  /// A regular expression.
  std::string pattern;
  std::string replacement;
};

struct TestSettings {
  /// Adds the features and substitutions of `user`, whose substitutions then come first.
  void add(const TestSettings& user) {
    features.insert(user.features.begin(), user.features.end());
    substitutions.insert(substitutions.begin(), user.substitutions.begin(),
                         user.substitutions.end());
  }
  bool operator==(const TestSettings&) const = default;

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

} // namespace lanescope::plan
