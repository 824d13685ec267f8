// Runs opt's own driver in this process, with a recorder hooked into its pass instrumentation.
#pragma once

#include <string>
#include <vector>

namespace lanescope::engine {

/// A step to switch off: the run of the pass on the unit that follows so many others of the same.
struct Skip {
  std::string pass;
  std::string unit;
  int earlierRuns = 0;
};

struct OptRequest {
  /// What the module, which comes on standard input, is to be called.
  std::string inputName;
  std::vector<std::string> flags;
  std::vector<Skip> skips;
  bool confined = false;
};

/// Sends the trace to standard output and returns opt's exit status. However the run ends, the
/// steps so far are sent, and what the compiler said of its failure goes to standard error.
int recordOpt(const OptRequest& request);

} // namespace lanescope::engine
