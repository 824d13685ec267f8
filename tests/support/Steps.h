#pragma once

#include "tests/support/Programs.h"

namespace lanescope::tests {

/// Of what `steps --json` prints.
inline std::vector<std::string> passesOf(const Json& steps) {
  std::vector<std::string> passes;
  for (const Json& step : steps["steps"])
    passes.push_back(step["pass"]);
  return passes;
}

} // namespace lanescope::tests
