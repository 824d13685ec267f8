// Finds the settings of a test's suite.
#pragma once

#include "core/plan/TestSettings.h"
#include "core/toolchain/Toolchain.h"

#include <stdexcept>

namespace lanescope::lit {

using plan::Substitution;
using plan::TestSettings;
using toolchain::Toolchain;

/// A test, or its suite, is written wrongly.
class ScriptError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// One that matches `name` as it is written.
Substitution literalSubstitution(const std::string& name, std::string replacement);

/// The substitutions that need no suite.
TestSettings builtInSettings();
/// Those, and the features that LLVM's own suites would find for the toolchain. It is asked once.
TestSettings defaultSettings(const Toolchain& toolchain);

/// `host-supports-*` is of MLIR's suite alone. A configuration that may not be run can still be
/// seen to have no word of it.
void dropFeaturesThatTheSuiteLacks(const std::filesystem::path& test, TestSettings& settings);

struct Discovered {
  std::filesystem::path file;
  TestSettings settings;
};

/// The tests at a path, as lit finds them. This runs the suite's configuration, which is Python, so
/// it is for trusted paths only. Throws ScriptError.
std::vector<Discovered> askLit(const std::filesystem::path& path, const Toolchain& toolchain,
                               const std::stop_token& stop = {});

} // namespace lanescope::lit
